// The library's front door for the files of an engine's project.
#pragma once

#include <string>

#include "estimator/import/engine/project.h"

namespace drawcost::inline estimates {

/// Whether it is a scene or a resource that the project model reads, in a project of its engine.
[[nodiscard]] bool is_project_resource(const std::string& path, const FileSource& files);

/// Whether it is a scene that the game shows as a whole, and so a frame.
[[nodiscard]] bool is_level(const std::string& path, const FileSource& files);

/// By its name.
[[nodiscard]] bool may_be_bundle_file(const std::string& path);
/// Whether it is one of Unity's AssetBundles.
[[nodiscard]] bool is_bundle_file(const std::string& path, const FileSource& files);
/// That, or an asset of a Unity project that may hold meshes and textures as they ship.
[[nodiscard]] bool holds_unity_objects(const std::string& path, const FileSource& files);
/// Whether a build made it, so that nothing in its project needs to name it.
[[nodiscard]] bool is_built_file(const std::string& path, const FileSource& files);

}  // namespace drawcost::inline estimates
