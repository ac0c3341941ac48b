#pragma once

#include <string>

#include "estimator/asset/shader/shader_module.h"

namespace drawcost::inline models {
struct Gpu;
}  // namespace drawcost::inline models

namespace drawcost::inline estimates {

/// The module's graph for one GPU, as text: after lowering, and then for each part after flattening.
/// Throws InputError, as `price_shader` does.
[[nodiscard]] std::string dump_shader_ir(const ShaderModule& module, const Gpu& gpu);

}  // namespace drawcost::inline estimates
