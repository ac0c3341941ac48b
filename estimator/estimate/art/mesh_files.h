#pragma once

// The library's front door for models.

#include <optional>
#include <string>

#include "estimator/asset/model/scene.h"
#include "estimator/asset/model/scene_options.h"
#include "estimator/mesh/mesh_figures.h"

namespace drawcost::inline estimates {

/// By its extension.
[[nodiscard]] bool is_model_file(const std::string& path);
/// Whether it only shares a model's extension, as a compiler's .obj or a configure.ac does. No other file is read.
[[nodiscard]] bool is_other_than_model(const std::string& path, const FileSource& files);

/// Reads a model, its buffers and the headers of its images. Throws InputError, except for an image: the fault of
/// an embedded one is left in Image::error, which the caller must report, and any other is an assumption.
/// `measure_mesh` gives the scene's figures.
[[nodiscard]] Scene read_scene(const std::string& path, const FileSource& files, const SceneOptions& options = {});

}  // namespace drawcost::inline estimates
