#pragma once

#include <string>
#include <string_view>

#include "estimator/import/level/godot/library.h"

namespace drawcost::godot {

/// Whether Godot writes the shader of a material of this type itself.
[[nodiscard]] bool is_standard_material(std::string_view type);

/// Our stand-in for that shader. A sky, a canvas item and particles have one too. `usual_type` is for no material.
[[nodiscard]] std::string standard_shader(const Asset& material, std::string_view usual_type = "StandardMaterial3D");

}  // namespace drawcost::godot
