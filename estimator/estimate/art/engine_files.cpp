#include "estimator/estimate/art/engine_files.h"

#include "estimator/import/engine/godot/resource_file.h"
#include "estimator/import/level/level.h"

namespace drawcost::inline estimates {

bool is_project_resource(const std::string& path, const FileSource& files) {
    return godot::is_resource_file(path) && project_around(path, files).engine == Engine::godot;
}

bool is_level(const std::string& path, const FileSource& files) {
    return is_level_file(path) && use_of_file(path, files).is_level;
}

}  // namespace drawcost::inline estimates
