#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "estimator/ir/fold.h"
#include "estimator/ir/graph.h"

namespace drawcost::ir {

/// Past this, a loop counts as one whose end is not known.
inline constexpr int max_counted_trips = 1 << 20;
/// Operations of loops' tests, worked out trip by trip. A plain integer counter takes few.
inline constexpr std::size_t max_counting_steps = 40'000'000;

/// The value of a uniform node, where one is given.
using KnownUniforms = std::function<std::optional<Bits>(const Node&)>;

/// A branch that every trip passes, with one side outside the loop.
struct LoopExit {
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

/// Counts the trips of one shader's loops.
class TripCounter {
public:
    /// How often the loop jumps back, at most, going by the exits whose tests can be worked out. None past `limit`.
    /// Throws TooLarge once all the counts have taken `max_counting_steps`.
    [[nodiscard]] std::optional<int> count(const Graph& graph, const Loop& loop, const KnownUniforms& known,
                                           int limit = max_counted_trips);

private:
    std::size_t steps_ = 0;
};

/// The uniforms that end the loop: those of each exit that depends on nothing else but the loop's counters.
[[nodiscard]] std::vector<NodeId> bounding_uniforms(const Graph& graph, const Loop& loop);

/// The value of a node that depends on constants and known uniforms alone.
[[nodiscard]] std::optional<Bits> known_value(const Graph& graph, NodeId id, const KnownUniforms& known);

}  // namespace drawcost::ir
