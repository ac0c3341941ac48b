#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "estimator/asset/model/geometry.h"

namespace drawcost::inline mesh_counts {

/// The memory that a rebuilt primitive points into.
struct RebuiltMemory {
    std::vector<std::uint32_t> indices;
    std::vector<std::vector<std::byte>> attributes;
};

/// Makes it the list of the triangles in `memory.indices`, which count from its first vertex. Each vertex that they
/// use moves to its entry in `places`, which is below `count`.
void keep_vertices(Primitive& primitive, RebuiltMemory& memory, std::span<const std::uint32_t> places,
                   std::uint32_t count);

}  // namespace drawcost::inline mesh_counts
