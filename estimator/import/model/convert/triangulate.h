#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace drawcost::inline importers {

/// Appends the n - 2 triangles of a polygon whose corners have the indices from `first` on. It may be concave.
void triangulate(std::span<const glm::vec3> corners, std::uint32_t first, std::vector<std::uint32_t>& indices);

}  // namespace drawcost::inline importers
