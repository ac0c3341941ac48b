#pragma once

#include <string>

#include "estimator/asset/model/scene.h"
#include "estimator/asset/model/scene_options.h"

namespace drawcost::inline importers {

[[nodiscard]] bool has_gltf_extension(const std::string& path);
[[nodiscard]] bool has_model_extension(const std::string& path);

/// glTF 2.0 is read in place. Every other format is converted to it, in a worker. Throws InputError.
[[nodiscard]] Scene read_model(const FileData& file, const FileSource& files, const SceneOptions& options);

}  // namespace drawcost::inline importers
