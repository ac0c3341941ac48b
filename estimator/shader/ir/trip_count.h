#pragma once

#include <optional>
#include <vector>

#include "estimator/shader/ir/fold.h"
#include "estimator/shader/ir/graph.h"

namespace drawcost::ir {

/// Past this, a loop counts as one whose end is not known.
inline constexpr int max_counted_trips = 1 << 20;
/// Operations of loops' tests, worked out trip by trip. A plain integer counter takes few.
inline constexpr std::size_t max_counting_steps = 40'000'000;

/// Throws TooLarge past `max_counting_steps`.
void require_counting_steps(std::size_t steps);

/// A branch that every trip passes, with one side outside the loop.
struct LoopExit {
    BlockId block = 0;
    NodeId condition = none;
    bool leaves_when = true;
};

struct Loop {
    BlockId entry = 0;
    BlockId header = 0;
    BlockId latch = 0;
    std::vector<LoopExit> exits;
};

/// Finds the exits of the loop that `entry` jumps into and `latch` closes.
[[nodiscard]] Loop describe_loop(const Graph& graph, BlockId entry, BlockId latch);

/// Counts trips as a compiler does before it unrolls: from constants alone. `trip_range.h` has what a run can do.
class TripCounter {
public:
    /// How often the loop jumps back, at most, going by the exits whose tests are constant. None past `limit`.
    /// Throws TooLarge once all the counts have taken `max_counting_steps`.
    [[nodiscard]] std::optional<int> count(const Graph& graph, const Loop& loop, int limit);

private:
    std::size_t steps_ = 0;
};

}  // namespace drawcost::ir
