#pragma once

#include <vector>

#include "estimator/frame/counts.h"
#include "estimator/frame/plan.h"
#include "estimator/frame/raster/surface.h"

namespace drawcost {

/// How the rasteriser draws each of the plan's shadings. Those of other passes are left blank.
[[nodiscard]] std::vector<raster::Style> styles_of(const FramePlan& plan, const Pass& pass,
                                                   const CountOptions& options);

}  // namespace drawcost
