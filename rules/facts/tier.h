#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "estimator/asset/image/texture_settings.h"
#include "models/catalog/device.h"

namespace drawcost::inline rules {

/// Limits by the names that rules give them. One that is not set has its rule's default, or follows from the device.
using Budgets = std::map<std::string, double, std::less<>>;

/// A quality level of a game, and the devices that it must fit.
struct Tier {
    std::string name;
    std::vector<const Device*> devices;    ///< Owned by the Catalog; never empty.
    std::optional<Resolution> resolution;  ///< Unset for each device's own screen.
    double fps = 60;
    std::map<std::string, std::string> defines;
    TextureSettings textures;
    Budgets budgets;

    [[nodiscard]] Resolution resolution_on(const Device& device) const { return resolution.value_or(device.screen); }
};

}  // namespace drawcost::inline rules
