#pragma once

#include <span>
#include <vector>

#include "estimator/frame/plan.h"

namespace drawcost {

struct Gpu;

/// Prices every program of the plan, by GPU and then by program, and tells the plan what its shaders do.
/// Throws InputError for a shader that cannot be priced.
[[nodiscard]] std::vector<std::vector<ProgramCost>> price_programs(FramePlan& plan, std::span<const Gpu* const> gpus);

}  // namespace drawcost
