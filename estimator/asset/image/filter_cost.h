#pragma once

#include "estimator/asset/image/texture_format.h"
#include "models/catalog/pipeline.h"

namespace drawcost::inline assets {

struct SampleKind {
    bool filtered = true;
    bool depth_compare = false;
    bool astc_decode_mode = true;  ///< The engine asks for ASTC to be unpacked to 8 bits a channel.
};

/// Cycles of one tap of this texture against one of a 32-bit 2D texture. Trilinear and anisotropic filtering take
/// several taps.
[[nodiscard]] double tap_cost(const TextureLayout& layout, const FilterCosts& costs, SampleKind kind = {});

}  // namespace drawcost::inline assets
