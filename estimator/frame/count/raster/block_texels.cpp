#include "estimator/frame/count/raster/block_texels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimator/frame/count/raster/block_texels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file for each instruction set.

#include "estimator/frame/count/raster/texturing-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drawcost::raster::HWY_NAMESPACE {
namespace {

BlockTexels find_texels(const ShadedBlock& block, const MappedTexture& texture) {
    const auto [at, level] = sample_pixels(block, texture);
    return {to_array(at.u), to_array(at.v), to_array(level)};
}

}  // namespace
}  // namespace drawcost::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drawcost::raster {

BlockTexels texels_of(const ShadedBlock& block, const MappedTexture& texture) {
    return DRAWCOST_BEST_COPY(find_texels)(block, texture);
}

}  // namespace drawcost::raster
#endif
