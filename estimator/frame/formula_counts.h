#pragma once

// Counts that follow from a formula, for draws and stages that are not rasterised.

#include "estimator/frame/counts.h"
#include "estimator/frame/shading.h"

namespace drawcost {

/// Quads that so many triangles of equal size touch, when they cover `fragments` pixels between them.
[[nodiscard]] double quads_for(double fragments, double triangles);

/// For one view of a full-screen draw, a draw given as numbers, or a dispatch.
[[nodiscard]] DrawCounts count_by_formula(const Shading& shading, Resolution size, int samples);

/// Splits each primitive into `pieces` that cover the same pixels.
void subdivide(DrawCounts& counts, std::uint64_t pieces);

}  // namespace drawcost
