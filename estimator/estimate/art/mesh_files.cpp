#include "estimator/estimate/art/mesh_files.h"

#include "estimator/estimate/art/texture_files.h"
#include "estimator/import/model/read_model.h"

namespace drawcost::inline estimates {

bool is_model_file(const std::string& path) { return has_model_extension(path); }

Scene read_scene(const std::string& path, const FileSource& files, const SceneOptions& options) {
    Scene scene = read_model(files.read(path), files, options);
    for (const Image& image : scene.images)
        if (auto assumption = header_only_assumption(image.name, image.info)) scene.assumptions.push_back(*assumption);
    return scene;
}

}  // namespace drawcost::inline estimates
