// The formats are those of Godot 4.2 and later, in servers/rendering/rendering_server.cpp.
#include "estimator/import/level/godot/surfaces.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>
#include <span>

#include <fmt/format.h>
#include <meshoptimizer.h>

namespace drawcost::godot {
namespace {

enum FormatBit : std::uint8_t {
    normal = 1,
    tangent = 2,
    color = 3,
    uv = 4,
    uv2 = 5,
    first_custom = 6,
    flat_vertices = 25,
    compressed = 29,
    second_version = 35
};

glm::vec3 unfolded(glm::vec2 folded) {
    folded = folded * 2.0F - 1.0F;
    const float z = 1 - std::abs(folded.x) - std::abs(folded.y);
    return glm::normalize(glm::vec3(folded - glm::sign(folded) * std::max(-z, 0.0F), z));
}

class SurfaceReader {
public:
    SurfaceReader(const Value& saved, const Asset& mesh)
        : saved_(saved),
          mesh_(mesh),
          format_(static_cast<std::uint64_t>(std::clamp(saved["format"].number(), 0.0, 1e15))),
          count_(static_cast<std::uint32_t>(std::max(saved["vertex_count"].integer(), 0))) {}

    Surface read(Storage& storage) const {
        const Primitive whole = packed(make_primitive(vertices(), storage), has(compressed));
        Surface surface{.material = saved_["material"]};
        const auto add = [&](const std::string& bytes, float error) {
            const Primitive level = with_indices(whole, indices(bytes), storage);
            surface.levels.push_back({level, level, error});
        };
        add(saved_["index_data"].text, 0);
        const std::vector<Value>& levels = saved_["lods"].items;
        for (std::size_t i = 0; i + 1 < levels.size(); i += 2) add(levels[i + 1].text, levels[i].real());
        constexpr std::array topologies{Topology::points, Topology::lines, Topology::line_strip, Topology::triangles,
                                        Topology::triangle_strip};
        for (Surface::Level& level : surface.levels)
            level.primitive.topology = level.for_shadows.topology =
                topologies.at(static_cast<std::size_t>(std::clamp(saved_["primitive"].integer(3), 0, 4)));
        return surface;
    }

private:
    [[nodiscard]] bool has(unsigned bit) const { return (format_ >> bit & 1U) != 0; }

    [[nodiscard]] AttributeView view(const char* key, std::uint64_t offset, std::uint32_t stride,
                                     VertexFormat format) const {
        const std::string& bytes = saved_[key].text;
        if (count_ == 0 || offset + std::uint64_t{stride} * (count_ - 1) + format.size() > bytes.size())
            throw InputError(mesh_.where(), fmt::format("this mesh's {} is shorter than its format needs", key));
        return {reinterpret_cast<const std::byte*>(bytes.data()) + offset, count_, stride, format};
    }

    static constexpr VertexFormat short_pair{Component::uint16, 2, true};

    [[nodiscard]] MeshData vertices() const {
        const VertexFormat place = has(compressed)
                                       ? VertexFormat{Component::uint16, 4, true}
                                       : VertexFormat{.count = static_cast<std::uint8_t>(has(flat_vertices) ? 2 : 3)};
        const std::uint32_t directions = (has(normal) ? 4U : 0U) + (has(tangent) && !has(compressed) ? 4U : 0U);
        // Before Godot 4.2, the normals stood between the positions.
        const bool is_split = has(second_version);
        const AttributeView positions = view("vertex_data", 0, place.size() + (is_split ? 0 : directions), place);
        const std::vector<double>& box = saved_["aabb"].numbers;
        const glm::vec3 size = box.size() == 6 ? Value{.numbers = {box[3], box[4], box[5]}}.vec3() : glm::vec3(0);
        MeshData data;
        for (std::uint32_t i = 0; i < count_; ++i)
            data.positions.push_back(has(compressed) ? saved_["aabb"].vec3() + glm::vec3(positions.at(i)) * size
                                                     : positions.at(i));
        if (has(normal)) {
            const AttributeView normals = view("vertex_data", std::uint64_t{place.size()} * (is_split ? count_ : 1),
                                               is_split ? directions : positions.stride, short_pair);
            for (std::uint32_t i = 0; i < count_; ++i)
                data.normals.push_back(normal_of(unfolded(normals.at(i)), positions.at(i).w));
        }
        add_attributes(data);
        return data;
    }

    void add_attributes(MeshData& data) const {
        const auto stride = static_cast<std::uint32_t>(saved_["attribute_data"].text.size() / count_);
        if (has(color))
            for (std::uint32_t i = 0; i < count_; ++i)
                data.colors.push_back(view("attribute_data", 0, stride, {Component::uint8, 4, true}).at(i));
        if (has(uv)) {
            const AttributeView uvs = view("attribute_data", has(color) ? 4 : 0, stride,
                                           has(compressed) ? short_pair : VertexFormat{.count = 2});
            const glm::vec2 scale = has(compressed) ? saved_["uv_scale"].vec2() : glm::vec2(0);
            for (std::uint32_t i = 0; i < count_; ++i)
                data.uvs.push_back(scale == glm::vec2(0) ? glm::vec2(uvs.at(i))
                                                         : (glm::vec2(uvs.at(i)) - 0.5F) * scale);
        }
    }

    /// A compressed vertex has an axis and an angle, which turn Z into its normal.
    [[nodiscard]] glm::vec3 normal_of(glm::vec3 way, float packed_angle) const {
        if (!has(compressed)) return way;
        const float angle = std::abs(packed_angle * 2 - 1) * std::numbers::pi_v<float>;
        return way * way.z * (1 - std::cos(angle)) +
               glm::vec3(-way.y * std::sin(angle), way.x * std::sin(angle), std::cos(angle));
    }

    [[nodiscard]] std::vector<std::uint32_t> indices(const std::string& bytes) const {
        const std::size_t width = count_ > 0x1'0000 ? 4 : 2;
        std::vector<std::uint32_t> all(bytes.empty() ? count_ : bytes.size() / width);
        if (bytes.empty()) std::iota(all.begin(), all.end(), 0U);
        for (std::size_t i = 0; i < bytes.size() / width; ++i) std::memcpy(&all[i], &bytes[i * width], width);
        if (!all.empty() && std::ranges::max(all) >= count_)
            throw InputError(mesh_.where(), "this mesh names a vertex that it lacks");
        std::ranges::reverse(all);  // Godot's front faces are clockwise.
        return all;
    }

    const Value& saved_;
    const Asset& mesh_;
    std::uint64_t format_;
    std::uint32_t count_;
};

/// Makes one of the vertices that differ only in a normal a little apart, so that the simplifier can pass over them.
std::vector<std::uint32_t> welded(const Primitive& primitive, std::span<const glm::vec3> positions,
                                  std::vector<std::uint32_t> indices) {
    constexpr float least_cosine = 0.94F;  // Godot's normal_merge_angle of 20 degrees.
    std::vector<std::uint32_t> group(positions.size());
    meshopt_generateVertexRemap(group.data(), nullptr, positions.size(), positions.data(), positions.size(),
                                sizeof(glm::vec3));
    const auto is_alike = [&](std::uint32_t a, std::uint32_t b) {
        return std::ranges::all_of(primitive.attributes, [&](const Attribute& attribute) {
            const glm::vec4 first = attribute.view.at(a);
            const glm::vec4 second = attribute.view.at(b);
            if (attribute.semantic == Semantic::normal)
                return glm::dot(glm::vec3(first), glm::vec3(second)) > least_cosine;
            return attribute.semantic == Semantic::tangent || glm::distance(first, second) < 1e-5F;
        });
    };
    constexpr std::size_t most_compared = 32;
    std::vector<std::vector<std::uint32_t>> kept(positions.size());
    std::vector<std::uint32_t> stand_in(positions.size());
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        std::vector<std::uint32_t>& others = kept[group[vertex]];
        const auto alike = std::ranges::find_if(others, [&](std::uint32_t other) { return is_alike(vertex, other); });
        stand_in[vertex] = alike == others.end() ? vertex : *alike;
        if (alike == others.end() && others.size() < most_compared) others.push_back(vertex);
    }
    for (std::uint32_t& index : indices) index = stand_in[index];
    return indices;
}

/// Godot halves the triangles again and again, until a step saves under a quarter.
void add_levels(Surface& surface, std::span<const glm::vec3> all_positions, Storage& storage) {
    // Fitted: Godot's error counts the change in normals too, which ours does not.
    constexpr float error_factor = 2;
    constexpr std::size_t fewest_indices = 12;
    const Primitive whole = surface.levels.front().primitive;
    std::vector<std::uint32_t> indices = welded(whole, all_positions, triangle_indices(whole));
    // The simplifier takes a vertex that no triangle uses for a seam.
    std::vector<std::uint32_t> places(all_positions.size());
    std::vector<glm::vec3> positions(
        meshopt_optimizeVertexFetchRemap(places.data(), indices.data(), indices.size(), places.size()));
    std::vector<std::uint32_t> originals(positions.size());
    for (std::uint32_t& index : indices) {
        positions[places[index]] = all_positions[index];
        originals[places[index]] = index;
        index = places[index];
    }
    const float scale = meshopt_simplifyScale(&positions.front().x, positions.size(), sizeof(glm::vec3));
    for (float error = 0; indices.size() > 2 * fewest_indices;) {
        const std::size_t before = indices.size();
        float step = 0;
        indices.resize(meshopt_simplify(indices.data(), indices.data(), before, &positions.front().x, positions.size(),
                                        sizeof(glm::vec3), std::max(before / 6 * 3, fewest_indices), 1,
                                        meshopt_SimplifyLockBorder, &step));
        error = std::max(1.5F * error, step * error_factor);
        if (indices.empty() || 4 * indices.size() >= 3 * before || error > 1) break;
        std::vector<std::uint32_t> level(indices.size());
        std::ranges::transform(indices, level.begin(), [&](std::uint32_t index) { return originals[index]; });
        surface.levels.push_back({.primitive = with_indices(whole, std::move(level), storage), .error = error * scale});
    }
}

}  // namespace

Primitive packed(Primitive primitive, bool is_compressed) {
    constexpr VertexFormat short_pair{Component::uint16, 2, true};
    primitive.streams = {{.buffer = 0}, {.buffer = 1}, {.buffer = 2}};
    for (Attribute& attribute : primitive.attributes) {
        const bool is_direction = attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent;
        attribute.stream = is_direction ? 1 : 2;
        attribute.shipped = is_direction || is_compressed ? short_pair : VertexFormat{.count = 2};
        if (attribute.semantic == Semantic::color) attribute.shipped = {Component::uint8, 4, true};
        if (attribute.semantic == Semantic::position) {
            attribute.stream = 0;
            attribute.shipped = is_compressed ? VertexFormat{Component::uint16, 4, true} : VertexFormat();
        }
        if (attribute.semantic != Semantic::tangent || !is_compressed)
            primitive.streams[attribute.stream].stride += attribute.shipped.size();
    }
    for (Stream& stream : primitive.streams) stream.stride = std::max(stream.stride, 4U);
    if (primitive.indices.data) primitive.indices.shipped_width = primitive.vertex_count > 0x1'0000 ? 4 : 2;
    return primitive;
}

std::vector<Surface> saved_surfaces(const Asset& mesh, Storage& storage) {
    std::vector<Surface> surfaces;
    for (const Value& saved : mesh["_surfaces"].items) surfaces.push_back(SurfaceReader(saved, mesh).read(storage));
    return surfaces;
}

Surface imported_surface(const Primitive& primitive, bool generates_lods, bool has_shadow_mesh, bool is_compressed,
                         Storage& storage) {
    Surface surface{{{packed(primitive, is_compressed)}}};
    const std::vector<glm::vec3> positions = positions_of(primitive);
    const bool is_sound = primitive.triangle_count() > 0 && std::ranges::all_of(positions, [](glm::vec3 at) {
                              return std::abs(at.x) + std::abs(at.y) + std::abs(at.z) < 1e15F;
                          });
    if (generates_lods && is_sound) add_levels(surface, positions, storage);
    for (Surface::Level& level : surface.levels) {
        level.for_shadows = level.primitive;
        if (!has_shadow_mesh || !is_sound) continue;
        std::vector<std::uint32_t> indices = triangle_indices(level.primitive);
        meshopt_generateShadowIndexBuffer(indices.data(), indices.data(), indices.size(), positions.data(),
                                          positions.size(), sizeof(glm::vec3), sizeof(glm::vec3));
        level.for_shadows = with_indices(level.primitive, std::move(indices), storage);
    }
    return surface;
}

}  // namespace drawcost::godot
