#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline assets {

/// Those of a side of 32,768 texels. A larger texture is never read at its smallest levels.
inline constexpr std::size_t max_mip_levels = 16;

/// An image's alpha at every mip level, for alpha tests.
struct AlphaMap {
    /// Each level averages four texels of the one before, as engines do by default.
    explicit AlphaMap(const Pixels& pixels);

    std::uint32_t levels = 1;
    std::array<std::int32_t, max_mip_levels> widths{};
    std::array<std::int32_t, max_mip_levels> heights{};
    std::array<std::int32_t, max_mip_levels> starts{};  ///< In `alpha`.
    std::vector<std::uint8_t> alpha;                    ///< With three bytes to spare, for reads of a whole word.
};

}  // namespace drawcost::inline assets
