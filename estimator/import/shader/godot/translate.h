#pragma once

#include "estimator/import/shader/godot/built_ins.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// Turns a preprocessed Godot shader into the GLSL of one of its stages.
void translate_godot(Code& code, const GodotStage& stage);

}  // namespace drawcost::inline shader_import
