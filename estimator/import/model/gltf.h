#pragma once

// glTF 2.0, read in place. The parts fill in the scene in this order.

#include "estimator/asset/scene_options.h"
#include "estimator/import/model/gltf_data.h"

namespace drawcost {

void read_gltf_materials(GltfData& data, Scene& scene);
void read_gltf_meshes(GltfData& data, Scene& scene);
void read_gltf_nodes(GltfData& data, const SceneOptions& options, Scene& scene);

}  // namespace drawcost
