#include "estimator/asset/model/bounds.h"

#include <cmath>
#include <glm/common.hpp>

#include "base/process/large_table.h"

namespace drawcost::inline assets {
namespace {

constexpr std::uint64_t max_vertices_placed = 200'000'000;

bool is_finite(const glm::vec3& point) { return std::isfinite(point.x + point.y + point.z); }

/// The box around `place(position)` for each used vertex, leaving out those that are not numbers.
template <class Place>
Box box_of(const Primitive& primitive, const AttributeView& positions, const UsedVertices& used, const Place& place) {
    Box box;
    std::array<glm::vec3, 256> batch{};
    const std::size_t total = primitive.end_vertex() - primitive.first_vertex();
    for (std::size_t done = 0; done < total; done += batch.size()) {
        const std::size_t count = std::min(batch.size(), total - done);
        positions.read(primitive.first_vertex() + done, 3, {reinterpret_cast<float*>(batch.data()), count * 3});
        for (std::size_t index = 0; index < count; ++index) {
            const glm::vec3 point = place(batch[index]);
            if ((used.flags.empty() || used.flags[done + index] != 0) && is_finite(point)) box.add(point);
        }
    }
    return box;
}

Box exact_box(const Primitive& primitive, const AttributeView& positions, const UsedVertices& used,
              const glm::mat4& transform) {
    const glm::mat4x3 matrix(transform);
    return box_of(primitive, positions, used, [matrix](const glm::vec3& point) {
        return matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3];
    });
}

/// Around the transformed box: no vertex lies outside it.
Box outer_box(const Box& box, const glm::mat4& transform) {
    Box outer{glm::vec3(transform[3]), glm::vec3(transform[3])};
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec3 low = glm::vec3(transform[axis]) * box.min[axis];
        const glm::vec3 high = glm::vec3(transform[axis]) * box.max[axis];
        outer.min += glm::min(low, high);
        outer.max += glm::max(low, high);
    }
    return is_finite(outer.min) && is_finite(outer.max) ? outer : Box{};
}

/// Then the outer box is exact.
bool keeps_axes(const glm::mat4& transform) {
    for (int row = 0; row < 3; ++row)
        if (std::ranges::count(std::array{transform[0][row], transform[1][row], transform[2][row]}, 0.0F) < 2)
            return false;
    return true;
}

bool contains(const Box& outer, const Box& inner) {
    return glm::min(outer.min, inner.min) == outer.min && glm::max(outer.max, inner.max) == outer.max;
}

/// Only a turned copy at the edge of the scene needs its vertices placed one by one.
class BoundsFinder {
public:
    /// However a copy is turned, it reaches at least from the top of its outer box down, and from the bottom up.
    void survey(const Placement& placement, const UsedVertices& used) {
        for (std::size_t copy = 0; copy < placement.copies(); ++copy) {
            const glm::mat4 transform = placement.transform(copy);
            const Box outer = outer_box(used.box, transform);
            if (outer.empty()) continue;
            if (keeps_axes(transform)) bounds_.box.add(outer);
            reached_.add(Box{outer.max, outer.min});
        }
    }

    void add(const Scene& scene, const Placement& placement, const Primitive& primitive, const UsedVertices& used) {
        const bool posed = is_posed(placement, primitive);
        const std::vector<glm::vec3> moved =
            posed ? posed_positions(scene, placement, primitive) : std::vector<glm::vec3>();
        const AttributeView positions = posed ? AttributeView{reinterpret_cast<const std::byte*>(moved.data()),
                                                              primitive.vertex_count, sizeof(glm::vec3)}
                                              : primitive.position().view;
        const Box own = posed ? exact_box(primitive, positions, used, glm::mat4(1)) : used.box;

        for (std::size_t copy = 0; copy < placement.copies(); ++copy) {
            const glm::mat4 transform = placement.transform(copy);
            const Box outer = outer_box(own, transform);
            if (outer.empty() || contains(bounds_.box, outer) || strictly_within_reach(outer)) continue;
            if (keeps_axes(transform)) {
                bounds_.box.add(outer);
            } else if (placed_ > max_vertices_placed) {
                bounds_.box.add(outer);
                bounds_.exact = false;
            } else {
                bounds_.box.add(exact_box(primitive, positions, used, transform));
                placed_ += primitive.end_vertex() - primitive.first_vertex();
            }
        }
    }

    [[nodiscard]] const WorldBounds& bounds() const { return bounds_; }

private:
    [[nodiscard]] bool strictly_within_reach(const Box& outer) const {
        for (int axis = 0; axis < 3; ++axis)
            if (outer.min[axis] <= reached_.min[axis] || outer.max[axis] >= reached_.max[axis]) return false;
        return true;
    }

    WorldBounds bounds_;
    Box reached_;  ///< The true bounds reach at least this far.
    std::uint64_t placed_ = 0;
};

}  // namespace

UsedVertices used_vertices(const Primitive& primitive) {
    const std::uint32_t first = primitive.first_vertex();
    UsedVertices used{.count = primitive.end_vertex() - first};
    if (primitive.indices.data) {
        auto flags = large_table<std::uint8_t>(used.count);
        std::uint8_t* const marks = flags.data();
        for_each_index_batch(primitive, [marks, first](std::span<const std::uint32_t> indices) {
            for (const std::uint32_t index : indices) marks[index - first] = 1;
        });
        if (std::ranges::find(flags, 0) != flags.end()) {
            used.count = static_cast<std::uint32_t>(std::ranges::count(flags, 1));
            used.flags = std::move(flags);
        }
    }
    used.box = box_of(primitive, primitive.position().view, used, [](const glm::vec3& point) { return point; });
    return used;
}

WorldBounds world_bounds(const Scene& scene, const std::vector<std::vector<UsedVertices>>& used) {
    BoundsFinder finder;
    const auto for_each_draw = [&](const auto& visit) {
        for (const Placement& placement : scene.placements) {
            const std::vector<Primitive>& primitives = scene.meshes[placement.mesh].primitives;
            for (std::size_t index = 0; index < primitives.size(); ++index)
                visit(placement, primitives[index], used[placement.mesh][index]);
        }
    };
    for_each_draw([&](const Placement& placement, const Primitive& primitive, const UsedVertices& vertices) {
        if (!is_posed(placement, primitive)) finder.survey(placement, vertices);
    });
    for_each_draw([&](const Placement& placement, const Primitive& primitive, const UsedVertices& vertices) {
        finder.add(scene, placement, primitive, vertices);
    });
    return finder.bounds();
}

Box world_bounds(const Scene& scene) {
    std::vector<std::vector<UsedVertices>> used(scene.meshes.size());
    for (const Placement& placement : scene.placements)
        if (used[placement.mesh].empty())
            for (const Primitive& primitive : scene.meshes[placement.mesh].primitives)
                used[placement.mesh].push_back(used_vertices(primitive));
    return world_bounds(scene, used).box;
}

}  // namespace drawcost::inline assets
