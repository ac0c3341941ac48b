#include "estimator/mesh/mesh_sample.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <deque>
#include <limits>
#include <unordered_map>
#include <utility>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "estimator/mesh/kept_vertices.h"

namespace drawcost::inline mesh_counts {
namespace {

/// A patch's border is simplified less and shares fewer vertices, so a patch must be large to behave as the whole does.
constexpr double patch_triangles = 16000;
constexpr double least_patches = 2;
/// In sides of a cell.
constexpr float near_distance = 2.2F;

enum class Fate : std::uint8_t { dropped, patch, near };

/// Cubes that each hold about one patch.
class Cells {
public:
    explicit Cells(const Primitive& primitive) {
        constexpr std::uint32_t probe_count = 1U << 14U;
        std::vector<glm::vec3> probes;
        for (std::uint32_t probe = 0; probe < probe_count; ++probe) {
            Triangle triangle{};
            primitive.read_triangles(std::uint64_t{probe} * primitive.triangle_count() / probe_count, {&triangle, 1});
            probes.emplace_back(primitive.position().view.at(triangle[0]));
            box_.add(probes.back());
        }
        side_ = glm::distance(box_.min, box_.max);
        // Triangles may crowd into a small part of the box.
        const double wanted = patch_triangles / primitive.triangle_count() * probe_count;
        for (int step = 0; step < 48 && neighbours(probes) > wanted; ++step) side_ *= 0.75F;
    }

    [[nodiscard]] float side() const { return side_; }
    [[nodiscard]] glm::vec3 middle_of_cell(const glm::vec3& point) const {
        return box_.min + (glm::floor((point - box_.min) / side_) + 0.5F) * side_;
    }
    /// From 0 to 1, and unrelated to that of any other cell.
    [[nodiscard]] static double lot_of(const glm::vec3& middle) {
        return static_cast<double>(hash_of(middle)) / 0x1p64;
    }

private:
    [[nodiscard]] static std::uint64_t hash_of(const glm::vec3& middle) {
        std::uint64_t mixed = 0;
        for (int axis = 0; axis < 3; ++axis) {
            mixed = (mixed + std::bit_cast<std::uint32_t>(middle[axis])) * 0x9E3779B97F4A7C15U;
            mixed ^= mixed >> 32U;
        }
        return mixed * 0x9E3779B97F4A7C15U;
    }

    /// How many others a point shares its cell with, on average.
    [[nodiscard]] double neighbours(std::span<const glm::vec3> points) const {
        std::unordered_map<double, double> counts;
        double pairs = 0;
        for (const glm::vec3& point : points) pairs += counts[lot_of(middle_of_cell(point))]++;
        return 2 * pairs / static_cast<double>(points.size());
    }

    Box box_;
    float side_ = 0;
};

/// By vertex, from the primitive's first. `bounds` grows to hold them all.
std::vector<Fate> choose_vertices(const Primitive& primitive, double times, std::span<const glm::vec3> eyes,
                                  Box& bounds) {
    const Cells cells(primitive);
    std::vector<Fate> fates(primitive.end_vertex() - primitive.first_vertex());
    std::array<glm::vec3, 1024> batch{};
    glm::vec3 cell(std::numeric_limits<float>::infinity());
    Fate fate = Fate::dropped;
    const auto is_near = [&](const glm::vec3& eye) { return glm::distance(eye, cell) < near_distance * cells.side(); };
    for (std::size_t first = 0; first < fates.size(); first += batch.size()) {
        const std::size_t count = std::min(batch.size(), fates.size() - first);
        primitive.position().view.read(primitive.first_vertex() + first, 3, {&batch.front().x, 3 * count});
        for (std::size_t i = 0; i < count; ++i) {
            if (std::isfinite(batch[i].x + batch[i].y + batch[i].z)) bounds.add(batch[i]);
            if (const glm::vec3 middle = cells.middle_of_cell(batch[i]); middle != cell) {
                cell = middle;
                fate = Cells::lot_of(cell) * times < 1 ? Fate::patch : Fate::dropped;
                if (std::ranges::any_of(eyes, is_near)) fate = Fate::near;
            }
            fates[first + i] = fate;
        }
    }
    return fates;
}

/// With the triangles of `memory.indices` alone. They and their vertices keep their order.
Primitive part_of(const Primitive& whole, RebuiltMemory& memory) {
    std::vector<std::uint32_t> places(whole.end_vertex() - whole.first_vertex());
    for (const std::uint32_t index : memory.indices) places[index] = 1;
    std::uint32_t count = 0;
    for (std::uint32_t& place : places) count += std::exchange(place, count);
    Primitive part = whole;
    keep_vertices(part, memory, places, count);
    if (!whole.indices.data) part.indices = {};
    return part;
}

/// The patches and then any near part, or else the whole, where a sample would save little.
std::vector<Primitive> sampled(const Primitive& whole, double times, std::span<const glm::vec3> eyes,
                               std::deque<RebuiltMemory>& memory) {
    const double triangles = whole.triangle_count();
    if (whole.topology != Topology::triangles || triangles < least_sampled_triangles) return {whole};
    Box bounds;
    const std::vector<Fate> fates =
        choose_vertices(whole, std::min(times, triangles / (least_patches * patch_triangles)), eyes, bounds);
    RebuiltMemory patches;
    RebuiltMemory near;
    const std::uint32_t first = whole.first_vertex();
    for_each_triangle_batch(whole, [&](std::span<const Triangle> batch) {
        for (const Triangle& triangle : batch)
            if (const Fate fate = fates[triangle[0] - first]; fate != Fate::dropped)
                for (const std::uint32_t index : triangle)
                    (fate == Fate::near ? near : patches).indices.push_back(index - first);
    });
    const auto in_patches = static_cast<double>(patches.indices.size()) / 3;
    const auto in_near = static_cast<double>(near.indices.size()) / 3;
    if (in_patches == 0 || in_patches + in_near > triangles * 3 / 4) return {whole};

    std::vector<Primitive> parts{part_of(whole, memory.emplace_back(std::move(patches)))};
    parts.front().sample = {.weight = (triangles - in_near) / in_patches,
                            .whole_vertices = static_cast<double>(fates.size()) / parts.front().vertex_count,
                            .whole_indices = triangles / in_patches,
                            .whole_bounds = bounds};
    if (in_near == 0) return parts;
    parts.push_back(part_of(whole, memory.emplace_back(std::move(near))));
    parts.back().sample = {.whole_bounds = bounds, .is_near_part = true};
    return parts;
}

}  // namespace

std::shared_ptr<const void> sample_mesh(Mesh& mesh, double times, std::span<const glm::vec3> eyes) {
    const auto memory = std::make_shared<std::deque<RebuiltMemory>>();
    for (const Primitive& whole : std::exchange(mesh.primitives, {}))
        std::ranges::move(sampled(whole, times, eyes, *memory), std::back_inserter(mesh.primitives));
    return memory;
}

}  // namespace drawcost::inline mesh_counts
