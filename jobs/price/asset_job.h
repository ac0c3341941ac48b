#pragma once

// From a project's tiers and a request to the jobs that price meshes and textures, for the command and the library.

#include <span>

#include "estimator/estimate/art/price_mesh_files.h"
#include "project/config/project.h"

namespace drawcost::inline jobs {

// Each gives every file the settings that `project`, which must outlive it, has for its path. Each throws InputError
// for an unknown name.

/// `gpus` take the place of each tier's own.
[[nodiscard]] TextureJob texture_job(const Project& project, std::span<const Tier> tiers,
                                     const std::vector<std::string>& gpus);

/// What is set here comes before the project's settings.
struct MeshChoices {
    std::vector<std::string> devices;
    std::optional<std::string> scene;
    std::optional<VertexPacking> packing;
    bool advise = false;
};
[[nodiscard]] MeshJob mesh_job(const Project& project, std::span<const Tier> tiers, const MeshChoices& choices);

}  // namespace drawcost::inline jobs
