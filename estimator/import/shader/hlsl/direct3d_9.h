#pragma once

#include "estimator/asset/shader/shader_module.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// Whether the code reads textures with `tex2D` and its kin.
[[nodiscard]] bool has_direct3d_9_reads(TokenSpan tokens);

/// Spells Direct3D 9's textures, samplers and positions as glslang knows them.
void modernize_direct3d_9(Code& code, Stage stage);

/// To FXC, a variable that a `for` declares lives on after the loop. Moves the declarations of `name` to the start
/// of their functions, and returns whether there were any.
bool widen_loop_variable(Code& code, std::string_view name);

}  // namespace drawcost::inline shader_import
