#pragma once

#include "estimator/import/shader/hlsl/half_types.h"
#include "estimator/import/shader/spirv/words.h"

namespace drawcost::inline shader_import {

/// Marks as RelaxedPrecision the float operations that HLSL does in 16 bits: those whose operands, literals aside,
/// all are. glslang follows GLSL's rules, where a 32-bit `float` has no precision and takes its neighbour's, and it
/// leaves intrinsics unmarked.
[[nodiscard]] SpirvWords with_hlsl_precision(const SpirvWords& module, const FullPrecisionNames& full_names);

}  // namespace drawcost::inline shader_import
