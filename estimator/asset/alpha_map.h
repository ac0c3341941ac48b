#pragma once

#include <cstdint>
#include <vector>

#include "estimator/asset/texture_info.h"

namespace drawcost {

/// An image's alpha at every mip level, for alpha tests.
struct AlphaMap {
    struct Level {
        std::uint32_t width = 0;
        std::uint32_t height = 0;
        std::vector<std::uint8_t> alpha;
    };

    /// Each level averages four texels of the one before, as engines do by default.
    explicit AlphaMap(const Pixels& pixels);

    std::vector<Level> levels;
};

}  // namespace drawcost
