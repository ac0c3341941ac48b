#pragma once

#include <optional>
#include <vector>

#include "estimator/asset/assumption.h"
#include "estimator/shader/cost/flow_plan.h"
#include "estimator/shader/cost/formulas.h"
#include "estimator/shader/cost/shader_cost.h"

namespace drawcost::shader {

/// A loop of the source whose trips constants alone do not fix. A function that is called twice has it twice.
struct SourceLoop {
    OpenLoop summary;  ///< Without its costs.
    std::vector<BlockId> headers;
};

/// What is known, given or assumed of the way that a program's branches and loops go.
struct Control {
    FlowPlan longest;
    std::optional<FlowPlan> own_shortest;  ///< Where it differs.
    std::optional<FlowPlan> own_expected;  ///< Likewise.
    std::vector<SourceLoop> open_loops;
    std::optional<SymbolicTrips> symbolic_trips;
    std::vector<Assumption> assumptions;

    [[nodiscard]] const FlowPlan& shortest() const { return own_shortest ? *own_shortest : longest; }
    [[nodiscard]] const FlowPlan& expected() const { return own_expected ? *own_expected : longest; }
};

/// Throws ir::TooLarge.
[[nodiscard]] Control resolve_control(const Program& program, const UniformValues& uniforms);

}  // namespace drawcost::shader
