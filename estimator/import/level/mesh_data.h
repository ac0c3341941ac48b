// Meshes that an engine makes, or makes over.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "estimator/asset/model/scene.h"

namespace drawcost::inline levels {

/// Keeps the memory of primitives alive.
using Storage = std::vector<std::shared_ptr<const void>>;

/// In one mesh that is made from its settings.
inline constexpr double max_made_triangles = 50'000'000;

/// Front faces are counter-clockwise. Any list but the positions may be empty.
struct MeshData {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> colors;
    std::vector<std::uint32_t> indices;

    struct Vertex {
        glm::vec3 position;
        glm::vec3 normal;
    };
    /// Adds `columns` by `rows` quads. `vertex_at` takes texture coordinates, which run right and down as seen from the
    /// front. Throws InputError at `where` past the limit.
    void add_grid(double columns, double rows, const std::function<Vertex(glm::vec2)>& vertex_at,
                  const SourceLocation& where = {});
    /// A triangle from the middle to each side of a circle about the Y axis, which faces up or down.
    void add_disc(int sides, float radius, float height, bool faces_up);
};

[[nodiscard]] Primitive make_primitive(MeshData data, Storage& storage);
[[nodiscard]] Primitive with_indices(Primitive primitive, std::vector<std::uint32_t> indices, Storage& storage);
/// In the pose that its model is saved in, with no joints and no morph targets.
[[nodiscard]] Primitive posed(const Scene& model, const Placement& placement, Primitive primitive, Storage& storage);

[[nodiscard]] std::vector<glm::vec3> positions_of(const Primitive& primitive);
[[nodiscard]] std::vector<std::uint32_t> triangle_indices(const Primitive& primitive);
[[nodiscard]] Box bounds_of(const Primitive& primitive);
[[nodiscard]] Box moved(const Box& box, const glm::mat4& transform);
[[nodiscard]] bool overlap(const Box& a, const Box& b);
[[nodiscard]] float largest_scale(const glm::mat4& transform);

}  // namespace drawcost::inline levels
