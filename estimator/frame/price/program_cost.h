#pragma once

#include <array>

#include "estimator/asset/shader/shader_module.h"
#include "estimator/shader/cost/shader_cost.h"

namespace drawcost::inline frame_model {

/// The costs of one program on one GPU, by Stage. A stage that it lacks has no parts.
using ProgramCost = std::array<ShaderCost, stage_names.size()>;

[[nodiscard]] inline const ShaderCost& stage_cost(const ProgramCost& program, Stage stage) {
    return program.at(static_cast<std::size_t>(stage));
}

}  // namespace drawcost::inline frame_model
