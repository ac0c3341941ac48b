#pragma once

#include <span>
#include <vector>

#include "estimator/asset/frame/graphics_state.h"
#include "estimator/frame/price/program_cost.h"

namespace drawcost::inline models {
struct Gpu;
}  // namespace drawcost::inline models

namespace drawcost::inline estimates {

/// By GPU, and then by program. Throws InputError for a shader that cannot be priced.
[[nodiscard]] std::vector<std::vector<ProgramCost>> price_programs(std::span<const StageShaders> programs,
                                                                   std::span<const Gpu* const> gpus);

/// Those of each program's fragment or compute shader, as record_commands takes them.
[[nodiscard]] std::vector<ShaderTraits> last_stage_traits(std::span<const ProgramCost> programs);

}  // namespace drawcost::inline estimates
