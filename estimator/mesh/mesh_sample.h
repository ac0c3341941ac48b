#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "estimator/asset/model/scene.h"

namespace drawcost::inline mesh_counts {

/// Replaces each large primitive by patches from all over it, with about one in `times` of its triangles. The part that
/// is near one of the `eyes` covers most pixels, so it follows in full, as a primitive of its own. Returns the memory
/// that the mesh then points into.
[[nodiscard]] std::shared_ptr<const void> sample_mesh(Mesh& mesh, double times, std::span<const glm::vec3> eyes);

/// One with fewer is left whole.
inline constexpr std::uint32_t least_sampled_triangles = 1U << 16U;

}  // namespace drawcost::inline mesh_counts
