#pragma once

#include <string>

#include "estimator/import/level/unity/prefabs.h"

namespace drawcost::unity {

/// The prefab that Unity makes of a model: an object for each mesh, under the IDs that scenes know them by.
/// Throws InputError.
[[nodiscard]] Parts model_prefab(const std::string& path, Assets& assets);

}  // namespace drawcost::unity
