#pragma once

#include <string>

#include "estimator/import/level/level.h"

namespace drawcost::godot {

/// As the functions of level.h.
[[nodiscard]] FrameDescription read_level(const LevelRequest& request);
[[nodiscard]] Scene read_own_geometry(const std::string& path, const FileSource& files);

}  // namespace drawcost::godot
