#pragma once

#include <string>
#include <vector>

#include "estimator/import/shader/compiler.h"
#include "estimator/import/shader/dialect.h"

namespace drawcost::inline shader_import {

/// What DXC defines when it makes SPIR-V, as "NAME=VALUE".
[[nodiscard]] std::vector<std::string> hlsl_macros();

/// Compiles one entry point. Throws InputError.
[[nodiscard]] ShaderModule compile_hlsl(const ShaderSource& source, const Program& program,
                                        const std::vector<std::string>& defines, Compiler& compiler);

}  // namespace drawcost::inline shader_import
