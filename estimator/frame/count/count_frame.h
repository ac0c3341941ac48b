#pragma once

#include <functional>
#include <span>

#include "estimator/frame/count/raster/surface.h"

namespace drawcost::inline models {
struct Pipeline;
}  // namespace drawcost::inline models

namespace drawcost::inline frame_model {

[[nodiscard]] CountOptions count_options(const Pipeline& pipeline);

/// Told of the blocks that each rasterised draw shades for the first eye or cascade, as raster::BlockObserver
/// describes.
using FrameObserver = std::function<void(std::size_t pass, std::uint32_t draw, const raster::DrawState&,
                                         std::span<const raster::ShadedBlock>)>;

/// Throws InputError past the rasteriser's limits.
[[nodiscard]] FrameCounts count_frame(const DrawList& list, const CountOptions& options,
                                      const FrameObserver& observer = {});

}  // namespace drawcost::inline frame_model
