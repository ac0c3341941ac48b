#include "estimator/import/level/level.h"

#include "base/files/path.h"
#include "estimator/import/engine/godot/resource_file.h"
#include "estimator/import/level/godot/level.h"
#include "estimator/import/level/unity/level.h"
#include "estimator/import/level/unity/saved_objects.h"

namespace drawcost::inline levels {

bool is_level_file(const std::string& path) { return godot::is_scene_file(path) || extension_of(path) == ".unity"; }

FrameDescription read_level(const LevelRequest& request) {
    return godot::is_scene_file(request.path) ? godot::read_level(request) : unity::read_level(request);
}

Scene read_own_geometry(const std::string& path, const FileSource& files) {
    return godot::is_resource_file(path) ? godot::read_own_geometry(path, files)
                                         : unity::read_saved_objects(files.read(path));
}

}  // namespace drawcost::inline levels
