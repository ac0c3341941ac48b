#include "estimator/mesh/surface.h"

#include <cmath>
#include <cstring>
#include <glm/geometric.hpp>

#include "base/process/large_table.h"

namespace drawcost::inline mesh_counts {
namespace {

/// Positions by vertex. Quantised ones stay whole numbers, so that three in a line give exactly no area.
class Points {
public:
    explicit Points(const Primitive& primitive) : first_(primitive.first_vertex()) {
        AttributeView view = primitive.position().view;
        if (view.format == VertexFormat{}) {
            data_ = view.element(first_);
            stride_ = view.stride;
            return;
        }
        if (view.format.normalized) {
            const bool is_signed =
                view.format.component == Component::int8 || view.format.component == Component::int16;
            unit_ =
                1 / (std::ldexp(1.0, static_cast<int>(size_of(view.format.component)) * 8 - (is_signed ? 1 : 0)) - 1);
            view.format.normalized = false;
        }
        converted_.resize(std::size_t{primitive.end_vertex() - first_} * 3);
        view.read(first_, 3, converted_);
        data_ = reinterpret_cast<const std::byte*>(converted_.data());
    }

    [[nodiscard]] glm::dvec3 operator[](std::uint32_t vertex) const {
        const std::byte* bytes = data_ + (vertex - first_) * stride_;
        const auto lane = [bytes](std::size_t axis) {
            float value = 0;
            std::memcpy(&value, bytes + axis * sizeof value, sizeof value);
            return value;
        };
        return {lane(0), lane(1), lane(2)};
    }
    [[nodiscard]] double unit() const { return unit_; }

private:
    std::uint32_t first_;
    const std::byte* data_ = nullptr;
    std::size_t stride_ = 3 * sizeof(float);
    double unit_ = 1;
    std::vector<float> converted_;
};

[[gnu::always_inline]] inline glm::dvec3 twice_area(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    return glm::cross(b - a, c - a);
}

/// With its least index first, and the same winding.
Triangle rotated(Triangle triangle) {
    if (triangle[1] < triangle[0] && triangle[1] <= triangle[2]) return {triangle[1], triangle[2], triangle[0]};
    if (triangle[2] < triangle[0] && triangle[2] < triangle[1]) return {triangle[2], triangle[0], triangle[1]};
    return triangle;
}

std::uint32_t least_of(const Triangle& triangle) {
    const std::uint32_t of_two = std::min(triangle[0], triangle[1]);
    return std::min(of_two, triangle[2]);
}

/// A table of all triangles would miss the cache at every step. So each vertex keeps a small Bloom filter of the
/// triangles in which it is the least, and only those of the few vertices whose filter hits are compared.
class DuplicateFinder {
public:
    explicit DuplicateFinder(const Primitive& primitive)
        : first_(primitive.first_vertex()),
          filters_(large_table<std::uint32_t>(primitive.indices.data ? primitive.end_vertex() - first_ : 0)) {}

    void add(std::span<const Triangle> triangles) {
        if (filters_.empty()) return;
        const std::uint32_t first = first_;
        std::uint32_t hits = 0;
        for (const Triangle& triangle : triangles) {
            const std::uint32_t least = least_of(triangle);
            const std::uint32_t hash = (triangle[0] + triangle[1] + triangle[2] - 3 * least) * 0x9E37'79B1;
            const std::uint32_t bits = 1U << (hash >> 27) | 1U << (hash >> 22 & 31);
            std::uint32_t& filter = filters_[least - first];
            const std::uint32_t hit = (filter & bits) == bits ? suspect : 0;
            filter |= hit | bits;
            hits |= hit;
        }
        has_suspects_ = has_suspects_ || hits != 0;
    }

    /// Once all have been added.
    [[nodiscard]] std::uint64_t count(const Primitive& primitive) const {
        if (!has_suspects_) return 0;
        std::vector<Triangle> candidates;
        for_each_triangle_batch(primitive, [&](std::span<const Triangle> triangles) {
            for (const Triangle& triangle : triangles)
                if (filters_[least_of(triangle) - first_] == suspect && triangle[0] != triangle[1] &&
                    triangle[1] != triangle[2] && triangle[0] != triangle[2])
                    candidates.push_back(rotated(triangle));
        });
        std::ranges::sort(candidates);
        return std::ranges::unique(candidates).size();
    }

private:
    static constexpr std::uint32_t suspect = 0xFFFF'FFFF;

    std::uint32_t first_;
    std::vector<std::uint32_t> filters_;
    bool has_suspects_ = false;
};

}  // namespace

Surface measure_surface(const Primitive& primitive) {
    Surface surface;
    DuplicateFinder duplicates(primitive);
    const Points points(primitive);
    for_each_triangle_batch(primitive, [&](std::span<const Triangle> triangles) {
        double sum = 0;
        for (const Triangle& triangle : triangles) {
            const glm::dvec3 normal = twice_area(points[triangle[0]], points[triangle[1]], points[triangle[2]]);
            const double square = glm::dot(normal, normal);
            if (square > 0 && square < std::numeric_limits<double>::infinity())
                sum += std::sqrt(square);
            else
                ++surface.degenerate_triangles;
        }
        surface.area += sum / 2 * points.unit() * points.unit();
        duplicates.add(triangles);
    });
    surface.duplicate_triangles = duplicates.count(primitive);
    return surface;
}

AreaScale::AreaScale(const Primitive& primitive, std::uint64_t copies)
    : primitive_(&primitive), samples_(std::max<std::uint64_t>(65'536 / (copies + 1), 32)), copies_left_(copies) {}

double AreaScale::under(const glm::mat3& transform) {
    const double ratio = ratio_under(transform);
    if (--copies_left_ == 0) normals_ = std::vector<glm::dvec3>();
    return ratio;
}

void AreaScale::take_samples() {
    const std::uint64_t total = primitive_->triangle_count();
    const std::uint64_t count = std::min<std::uint64_t>(total, samples_);
    const AttributeView& positions = primitive_->position().view;
    for (std::uint64_t sample = 0; sample < count; ++sample) {
        // An even step could keep in time with a pattern, such as the faces of many boxes.
        const std::uint64_t jitter = sample * 0x9E37'79B1 % (total / count);
        Triangle triangle{};
        primitive_->read_triangles(sample * total / count + jitter, {&triangle, 1});
        const glm::dvec3 normal =
            twice_area(positions.at(triangle[0]), positions.at(triangle[1]), positions.at(triangle[2]));
        normals_.push_back(std::isfinite(glm::dot(normal, normal)) ? normal : glm::dvec3(0));
    }
}

double AreaScale::ratio_under(const glm::mat3& transform) {
    const glm::dmat3 axes(transform);
    const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                               glm::cross(axes[0], axes[1]));
    const double square = glm::dot(axes[0], axes[0]);
    double unevenness = 0;
    for (int axis = 0; axis < 3; ++axis)
        unevenness +=
            std::abs(glm::dot(axes[axis], axes[axis]) - square) + std::abs(glm::dot(axes[axis], axes[(axis + 1) % 3]));
    if (!std::isfinite(unevenness)) return 0;
    if (unevenness <= 1e-5 * square) return square;

    if (normals_.empty()) take_samples();
    double before = 0;
    double after = 0;
    for (const glm::dvec3& normal : normals_) {
        before += glm::length(normal);
        after += glm::length(cofactors * normal);
    }
    return before > 0 ? after / before : 0;
}

}  // namespace drawcost::inline mesh_counts
