#pragma once

#include <cstdint>
#include <vector>

#include "estimator/asset/model/scene.h"

namespace drawcost::inline assets {

/// The vertices of a primitive that its indices name. Only these are drawn, so only these count in its bounds.
struct UsedVertices {
    std::vector<std::uint8_t> flags;  ///< From Primitive::first_vertex on. Empty when all of those are used.
    std::uint32_t count = 0;
    Box box;  ///< In the mesh's own space.
};

[[nodiscard]] UsedVertices used_vertices(const Primitive& primitive);

struct WorldBounds {
    Box box;
    /// False when so many turned copies lie at the edge that their own boxes stood in for their vertices.
    bool exact = true;
};

/// `used` is by mesh, then by primitive.
[[nodiscard]] WorldBounds world_bounds(const Scene& scene, const std::vector<std::vector<UsedVertices>>& used);

}  // namespace drawcost::inline assets
