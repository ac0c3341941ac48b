#include "models/device.h"

namespace drawcost {

Device read_device(FactReader& facts) {
    const TomlValue& screen = facts.at("hardware.screen");
    return {.cores = facts.count("hardware.cores"),
            .max_clock = {facts.positive("hardware.max_clock_mhz") * 1e6},
            .memory_bandwidth = {facts.positive("hardware.memory_gb_per_s") * 1e9},
            .screen = Resolution::parse(screen.string(), screen.where())};
}

}  // namespace drawcost
