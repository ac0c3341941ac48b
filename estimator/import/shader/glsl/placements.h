#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "estimator/asset/shader/shader_module.h"
#include "estimator/import/shader/spirv/words.h"
#include "estimator/import/shader/text/token.h"

// The locations, bindings and sets that GLSL ES 3.00 does not allow. They go around the compiler, not through it.
namespace drawcost::inline shader_import {

/// By the name of a variable or of a block's type, the value of each SPIR-V decoration.
using Placements = std::map<std::string, std::map<std::uint32_t, std::uint32_t>>;

[[nodiscard]] Placements take_placements(Code& code, Stage stage);
[[nodiscard]] SpirvWords with_placements(const SpirvWords& module, const Placements& placements);

}  // namespace drawcost::inline shader_import
