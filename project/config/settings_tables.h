#pragma once

#include "project/config/config.h"

namespace drawcost::inline projects {

/// Lays the `shaders`, `meshes`, `textures`, `defines`, `budgets` and `rules` of `table` over `settings`. They read the
/// same at the top of the file, in a preset, in a tier and in an override.
void apply_settings(const TomlValue& table, const ConfigFile& file, Settings& settings);

/// `own`, and the keys that `apply_settings` reads.
[[nodiscard]] std::vector<std::string> with_settings_keys(std::vector<std::string> own);

}  // namespace drawcost::inline projects
