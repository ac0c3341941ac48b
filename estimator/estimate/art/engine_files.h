// The library's front door for the files of an engine's project.
#pragma once

#include <string>

#include "estimator/import/engine/project.h"

namespace drawcost::inline estimates {

/// Whether it is a scene or a resource that the project model reads, in a project of its engine.
[[nodiscard]] bool is_project_resource(const std::string& path, const FileSource& files);

/// Whether it is a scene that the game shows as a whole, and so a frame.
[[nodiscard]] bool is_level(const std::string& path, const FileSource& files);

}  // namespace drawcost::inline estimates
