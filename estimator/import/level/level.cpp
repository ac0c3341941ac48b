#include "estimator/import/level/level.h"

#include "estimator/import/engine/godot/resource_file.h"
#include "estimator/import/level/godot/level.h"

namespace drawcost::inline levels {

bool is_level_file(const std::string& path) { return godot::is_scene_file(path); }

FrameDescription read_level(const LevelRequest& request) { return godot::read_level(request); }

Scene read_own_geometry(const std::string& path, const FileSource& files) {
    return godot::read_own_geometry(path, files);
}

}  // namespace drawcost::inline levels
