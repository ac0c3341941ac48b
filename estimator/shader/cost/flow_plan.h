#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <map>
#include <vector>

#include "estimator/shader/cost/trip_estimate.h"

namespace drawcost::shader {

/// The ways that a thread may take through one trip of a loop, or through the whole program. It has no cycles: a loop
/// inside it is one step.
struct Region {
    struct Step {
        BlockId block = 0;
        std::uint32_t loop = none;  ///< For the header of an inner loop, its index in FlowPlan::loops.
        std::uint32_t dominator = 0;
        absl::InlinedVector<std::uint32_t, 2> next;  ///< The later steps that may follow.
        bool divergent = false;                      ///< Whether a warp's threads may disagree on which does.
    };
    std::vector<Step> steps;
};

/// One loop, from its entry to its exit.
struct LoopRun {
    struct Trips {
        std::uint32_t region = 0;
        double count = 0;
    };
    BlockId header = 0;
    std::vector<Trips> trips;  ///< Never empty, though a count may be 0.
    std::uint32_t last = 0;    ///< The region from the header to the branch that leaves.
    TripEstimate estimate;
};

/// A program's control flow, with what ranges decide of each branch on each trip. Equal trips share a region.
struct FlowPlan {
    /// Each comes after the regions of its loops, and the whole program's is last.
    std::vector<Region> regions;
    std::vector<LoopRun> loops;
    std::map<std::string, double> defaults_read;  ///< By the uniform's name.
};

/// The trips that a plan gives to a loop. Only a `likely` plan lets defaults decide branches.
enum class Trips { fewest, likely, most };

/// Throws ir::TooLarge.
[[nodiscard]] FlowPlan plan_flow(const Program& program, const Loops& loops, const UniformValues& uniforms,
                                 Trips trips);

/// Calls `visit(step)` for the steps of each region that the program's own leads to.
template <class Visit>
void for_each_step(const FlowPlan& plan, Visit visit) {
    ir::Flags is_used(plan.regions.size());
    is_used.back() = true;
    for (std::size_t region = plan.regions.size(); region-- > 0;) {
        if (!is_used[region]) continue;
        for (const Region::Step& step : plan.regions[region].steps) {
            visit(step);
            if (step.loop == none) continue;
            is_used[plan.loops[step.loop].last] = true;
            for (const LoopRun::Trips& trips : plan.loops[step.loop].trips) is_used[trips.region] = true;
        }
    }
}

}  // namespace drawcost::shader
