#pragma once

// From a project's tiers and a request to the jobs that price meshes and textures, for the command and the library.

#include <span>

#include "estimator/estimate/art/price_mesh_files.h"
#include "project/config/project.h"

namespace drawcost::inline jobs {

// Each ships textures as `tiers` do, and throws InputError for an unknown name. A job for one `file` also has the
// project's overrides for it, and its way of packing vertices; one for many files has what the tiers say alone.

/// `gpus` take the place of each tier's own.
[[nodiscard]] TextureJob texture_job(const Project& project, std::span<const Tier> tiers,
                                     const std::vector<std::string>& gpus, const std::optional<std::string>& file = {});

/// `devices` take the place of the tiers' own.
[[nodiscard]] MeshJob mesh_job(const Project& project, std::span<const Tier> tiers,
                               const std::vector<std::string>& devices, const std::optional<std::string>& file = {});

}  // namespace drawcost::inline jobs
