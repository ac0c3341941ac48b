#pragma once

#include <string>
#include <vector>

#include "estimator/import/shader/compiler.h"
#include "estimator/import/shader/dialect.h"

namespace drawcost::inline shader_import {

/// Compiles a GLSL program of any version and style. Throws InputError.
[[nodiscard]] ShaderModule compile_glsl(const ShaderSource& source, const Program& program,
                                        const std::vector<std::string>& defines, Compiler& compiler);

}  // namespace drawcost::inline shader_import
