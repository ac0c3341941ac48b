#pragma once

#include <vector>

#include "estimator/frame/count/raster/surface.h"

namespace drawcost::inline frame_model {

/// A pass's draws, as the rasteriser takes them.
struct RasterInputs {
    std::vector<raster::DrawState> states;
    std::vector<raster::DrawSource> draws;  ///< Blank for those that are not rasterised.
};

[[nodiscard]] RasterInputs raster_inputs(const CommandBuffer& commands, const RenderPass& pass,
                                         const CountOptions& options);

}  // namespace drawcost::inline frame_model
