#include "tools/cli/options/device_options.h"

namespace drawcost::inline cli {

void declare_device_options(Options& options, DeviceOverrides& overrides) {
    options.integer("--cores", overrides.cores, 1, 4096, "Give the device this many shader cores");
    options.number("--clock-mhz", overrides.clock_mhz, 1, 1e5, "Give the device this maximum GPU clock");
    options.number("--memory-gb-per-s", overrides.memory_gb_per_s, 0.01, 1e6,
                   "Give the device this nominal memory bandwidth");
}

}  // namespace drawcost::inline cli
