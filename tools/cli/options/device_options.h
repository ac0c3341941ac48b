#pragma once

#include "models/catalog/device_overrides.h"
#include "tools/cli/command.h"

namespace drawcost::inline cli {

/// --cores, --clock-mhz and --memory-gb-per-s.
void declare_device_options(Options& options, DeviceOverrides& overrides);

}  // namespace drawcost::inline cli
