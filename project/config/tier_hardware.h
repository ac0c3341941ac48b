#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "rules/facts/tier.h"

namespace drawcost::inline projects {

/// In the order of its devices, without repeats.
[[nodiscard]] inline std::vector<const Gpu*> gpus_of(const Tier& tier) {
    std::vector<const Gpu*> gpus;
    for (const Device* device : tier.devices)
        if (std::ranges::count(gpus, device->gpu) == 0) gpus.push_back(device->gpu);
    return gpus;
}

/// In the order of the tiers, without repeats.
[[nodiscard]] inline std::vector<const Device*> devices_of(std::span<const Tier> tiers) {
    std::vector<const Device*> devices;
    for (const Tier& tier : tiers)
        for (const Device* device : tier.devices)
            if (std::ranges::count(devices, device) == 0) devices.push_back(device);
    return devices;
}

}  // namespace drawcost::inline projects
