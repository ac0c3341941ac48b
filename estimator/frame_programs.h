#pragma once

#include <span>
#include <vector>

#include "estimator/frame/plan.h"

namespace drawcost {

struct Gpu;

/// By GPU, and then by program. Throws InputError for a shader that cannot be priced.
[[nodiscard]] std::vector<std::vector<ProgramCost>> price_programs(std::span<const StageShaders> programs,
                                                                   std::span<const Gpu* const> gpus);

}  // namespace drawcost
