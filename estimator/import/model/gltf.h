#pragma once

// glTF 2.0, read in place.

#include "estimator/asset/scene_options.h"
#include "estimator/import/model/gltf_data.h"

namespace drawcost {

/// Empty for glTF 1.0, which is another format in all but name. Throws InputError.
[[nodiscard]] std::optional<Scene> read_gltf(const FileData& file, const FileSource& files, const SceneOptions& options,
                                             const ModelLimits& limits = {});

// Its parts, which fill in the scene in this order.
void read_gltf_materials(GltfData& data, Scene& scene);
void read_gltf_meshes(GltfData& data, Scene& scene);
void read_gltf_nodes(GltfData& data, const SceneOptions& options, Scene& scene);

}  // namespace drawcost
