#pragma once

#include <span>
#include <vector>

#include "estimator/shader/cost/flow_plan.h"

namespace drawcost::shader {

enum class PathKind {
    shortest,
    longest,
    warp,      ///< The longest side of a uniform branch, and both sides of a divergent one.
    expected,  ///< Each side half of the time; at a divergent branch, some warps run both.
};

/// How often each block runs on one way through `regions`, whose `loops` are a plan's or those with other counts.
/// `cost` is by block, and is what makes a way short or long. Branches are taken to be independent of one another.
[[nodiscard]] std::vector<double> block_frequencies(std::span<const Region> regions, std::span<const LoopRun> loops,
                                                    PathKind kind, std::span<const double> cost);

}  // namespace drawcost::shader
