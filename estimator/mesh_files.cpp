#include "estimator/mesh_files.h"

#include "estimator/import/model/read_model.h"

namespace drawcost {

bool is_model_file(const std::string& path) { return has_model_extension(path); }

Scene read_scene(const std::string& path, const FileSource& files, const SceneOptions& options) {
    return read_model(files.read(path), files, options);
}

}  // namespace drawcost
