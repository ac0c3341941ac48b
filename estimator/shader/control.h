#pragma once

#include <map>
#include <string>
#include <vector>

#include "estimator/asset/assumption.h"
#include "estimator/shader/program.h"
#include "estimator/shader/shader_cost.h"

namespace drawcost::shader {

/// For a loop whose end nothing tells us.
inline constexpr int default_trips = 8;

/// What is known, given or assumed of the way that a program's branches and loops go.
struct Control {
    std::vector<double> trips;               ///< By loop header.
    std::vector<double> fewest_trips;        ///< Likewise.
    std::vector<BlockId> only_way;           ///< By branch: the side that given uniforms choose, or none.
    std::map<BlockId, OpenLoop> open_loops;  ///< Without their costs.
    std::vector<Assumption> assumptions;
};

/// `assumed` has uniform values by name. A name may leave out its block.
[[nodiscard]] Control resolve_control(const Program& program, const std::map<std::string, double>& assumed);

[[nodiscard]] bool names_uniform(std::string_view given, std::string_view full_name);

}  // namespace drawcost::shader
