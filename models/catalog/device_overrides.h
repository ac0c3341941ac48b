#pragma once

#include <optional>

namespace drawcost::inline models {

/// What a user may change for one run. What is left out stays.
struct DeviceOverrides {
    std::optional<int> cores;
    std::optional<double> clock_mhz;
    std::optional<double> memory_gb_per_s;
};

}  // namespace drawcost::inline models
