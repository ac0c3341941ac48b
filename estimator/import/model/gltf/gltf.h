#pragma once

// glTF 2.0, read in place.

#include "estimator/asset/model/scene_options.h"
#include "estimator/import/model/gltf/gltf_data.h"

namespace drawcost::inline importers {

/// A converted file keeps the texture paths of its source format, which engines follow loosely.
enum class GltfOrigin : std::uint8_t { authored, converted };

/// Empty for glTF 1.0, which is another format in all but name. Throws InputError.
[[nodiscard]] std::optional<Scene> read_gltf(const FileData& file, const FileSource& files, const SceneOptions& options,
                                             const ModelLimits& limits = {}, GltfOrigin origin = GltfOrigin::authored);

// Its parts, which fill in the scene in this order.
void read_gltf_materials(GltfData& data, GltfOrigin origin, Scene& scene);
void read_gltf_meshes(GltfData& data, Scene& scene);
void read_gltf_nodes(GltfData& data, const SceneOptions& options, Scene& scene);

}  // namespace drawcost::inline importers
