#pragma once

#include <string>

#include "estimator/import/engine/godot/resource_file.h"

namespace drawcost::inline shader_import {

/// Shader code that computes what a VisualShader's graph does, all on one line. Throws InputError for a node that is
/// not known.
[[nodiscard]] std::string visual_shader_code(const godot::ResourceFile& file, const godot::Resource& shader);

}  // namespace drawcost::inline shader_import
