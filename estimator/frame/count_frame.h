#pragma once

#include <functional>
#include <span>

#include "estimator/frame/counts.h"
#include "estimator/frame/plan.h"
#include "estimator/frame/raster/surface.h"

namespace drawcost {

struct Pipeline;

[[nodiscard]] CountOptions count_options(const Pipeline& pipeline, Resolution resolution);

/// Told of the blocks that each rasterised batch shades for the first eye or cascade, as raster::BlockObserver
/// describes.
using FrameObserver = std::function<void(std::size_t pass, std::uint32_t batch, const raster::Style&,
                                         std::span<const raster::ShadedBlock>)>;

/// Counts one view of a plan whose shaders are known. Throws InputError past the rasteriser's limit.
[[nodiscard]] FrameCounts count_frame(const FramePlan& plan, const Camera& view, const CountOptions& options,
                                      const FrameObserver& observer = {});

}  // namespace drawcost
