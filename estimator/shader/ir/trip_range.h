#pragma once

#include "estimator/shader/ir/range_analysis.h"

namespace drawcost::ir {

/// How often the loop at `header` jumps back before `stays` fails, given the trips of the loops around it.
/// `most` is unbounded where the code proves no limit of up to `limit`. It leaves the loop on an arbitrary trip.
/// Throws TooLarge once `analysis` has taken `max_counting_steps`.
[[nodiscard]] Range trip_range(RangeAnalysis& analysis, BlockId header, Condition stays, double limit);

/// The values of a header's `phis` on the first trip, and on the trip after the current one.
[[nodiscard]] RangeAnalysis::PhiValues initial_values(RangeAnalysis& analysis, std::span<const NodeId> phis);
[[nodiscard]] RangeAnalysis::PhiValues next_values(RangeAnalysis& analysis, std::span<const NodeId> phis);

}  // namespace drawcost::ir
