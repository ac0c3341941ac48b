#pragma once

#include "estimator/asset/shader/shader_module.h"
#include "estimator/import/shader/glsl/version.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// Renames what the shader declares under a name that `target`, a later version than its own, has taken.
void avoid_later_names(Code& code, GlslVersion target);

/// Turns `attribute`, `varying`, `texture2D`, `gl_FragColor` and their kin into what took their place.
void modernize(Code& code, Stage stage, GlslVersion target);

/// Spells out `ftransform()`, for which glslang generates no code.
void expand_ftransform(Code& code);

}  // namespace drawcost::inline shader_import
