#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline frame_model {

using Rgb = std::array<std::uint8_t, 3>;

struct LegendEntry {
    std::string label;
    Rgb color{};
    double share = 0;  ///< Of the picture's pixels.
};

/// One way to look at a view of a frame.
struct Picture {
    std::string name;  ///< Fit for a file's name.
    std::string title;
    std::string caption;
    Pixels pixels;
    std::vector<LegendEntry> legend;
};

}  // namespace drawcost::inline frame_model
