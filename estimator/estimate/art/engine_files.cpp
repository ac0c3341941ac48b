#include "estimator/estimate/art/engine_files.h"

#include "base/files/path.h"
#include "estimator/import/engine/godot/resource_file.h"
#include "estimator/import/engine/unity/bundle.h"
#include "estimator/import/engine/unity/yaml.h"
#include "estimator/import/level/level.h"
#include "estimator/import/shader/unity/built_programs.h"

namespace drawcost::inline estimates {

bool is_project_resource(const std::string& path, const FileSource& files) {
    if (godot::is_resource_file(path)) return project_around(path, files).engine == Engine::godot;
    if (unity::is_object_file(path)) return project_around(path, files).engine == Engine::unity;
    return is_bundle_file(path, files);
}

bool may_be_bundle_file(const std::string& path) { return unity::may_be_bundle(path); }

bool is_bundle_file(const std::string& path, const FileSource& files) {
    try {
        return unity::may_be_bundle(path) && unity::is_bundle(files.load(path).text());
    } catch (const InputError&) {
        return false;  // It is listed as unread where its extension says that it is one.
    }
}

bool holds_unity_objects(const std::string& path, const FileSource& files) {
    return extension_of(path) == ".asset" || is_bundle_file(path, files);
}

bool is_built_file(const std::string& path, const FileSource& files) {
    return unity::is_in_shader_cache(path) || is_bundle_file(path, files);
}

bool is_level(const std::string& path, const FileSource& files) {
    return is_level_file(path) && use_of_file(path, files).is_level;
}

}  // namespace drawcost::inline estimates
