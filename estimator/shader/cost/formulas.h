#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "estimator/shader/cost/flow_plan.h"
#include "estimator/shader/cost/shader_cost.h"

namespace drawcost::shader {

struct SourceLoop;

/// The trips of every open loop in terms of a few variables, on which nothing else in the control flow depends.
struct SymbolicTrips {
    struct Variable {
        std::string name;  ///< A uniform's, or "trips" for those of the one loop that no uniform counts.
        int degree = 0;    ///< How many of its loops lie inside one another.
    };
    /// `at_zero + slope * variable`, for each whole value from 0.
    struct Line {
        std::size_t variable = 0;
        double at_zero = 0;
        double slope = 1;
    };
    std::vector<Variable> variables;
    std::map<BlockId, Line> by_header;
    std::optional<std::size_t> counted_loop;  ///< The source loop that "trips" refers to.
};

[[nodiscard]] std::optional<SymbolicTrips> find_symbolic_trips(const Program& program, const Loops& loops,
                                                               const FlowPlan& plan, std::span<const SourceLoop> open);

/// The longest path's cost, when a plan's loops are replaced by these.
using PriceLoops = std::function<PathCost(std::span<const LoopRun>)>;

/// A figure gets no formula if it is no one polynomial, as when another way becomes the longest at some value.
[[nodiscard]] PathFormulas fit_formulas(const SymbolicTrips& trips, const FlowPlan& plan, const PriceLoops& price);

}  // namespace drawcost::shader
