#pragma once

#include <array>

#include "estimator/frame/count/raster/surface.h"

namespace drawcost::raster {

/// What each pixel of a block reads of a texture.
struct BlockTexels {
    std::array<float, 16> u;  ///< From 0 to just under 1.
    std::array<float, 16> v;
    std::array<std::int32_t, 16> level;
};

[[nodiscard]] BlockTexels texels_of(const ShadedBlock& block, const MappedTexture& texture);

}  // namespace drawcost::raster
