#pragma once

#include <optional>

#include "estimator/shader/cost/loops.h"
#include "estimator/shader/cost/uniform_values.h"
#include "estimator/shader/ir/range_analysis.h"

namespace drawcost::shader {

/// For an unknown value that ends a loop, and for the trips of a loop of which nothing is known.
inline constexpr int default_trips = 8;

/// What the likely trips of a loop rest on, from the surest.
enum class TripBasis : std::uint8_t {
    exact,
    limit,     ///< The count of a test that is exact, though another may end the loop sooner.
    defaults,  ///< Likewise, with uniforms at their defaults.
    guess,
};

/// The trips of one loop, on one trip of the loops around it.
struct TripEstimate {
    ir::Range proven{0, ir::unbounded};
    double likely = 0;  ///< Within `proven`.
    TripBasis basis = TripBasis::exact;
    /// The branch that ends the loop after its fewest, likely and most trips; none if no one branch does.
    BlockId earliest_exit = none;
    BlockId likely_exit = none;
    BlockId latest_exit = none;
    /// The loops around it whose exact trip would narrow `proven`.
    ir::LoopSet narrowed_by = 0;

    [[nodiscard]] bool is_exact() const { return proven.is_exact() && earliest_exit == latest_exit; }
};

/// The range of a built-in, or of a uniform that has `value`.
[[nodiscard]] std::optional<ir::Range> input_range(const Program& program, NodeId id, std::optional<double> value);

class TripEstimator {
public:
    /// `facts` says what is proven. All of these must outlive it.
    TripEstimator(const Program& program, const Loops& loops, const UniformValues& uniforms, ir::RangeAnalysis& facts)
        : program_(program), loops_(loops), uniforms_(uniforms), facts_(facts) {}

    [[nodiscard]] TripEstimate estimate(BlockId header);

private:
    void guess(const LoopInfo& loop, TripEstimate& estimate);
    std::optional<ir::Range> guessed_input(NodeId id);

    const Program& program_;
    const Loops& loops_;
    const UniformValues& uniforms_;
    ir::RangeAnalysis& facts_;
    std::optional<ir::RangeAnalysis> guesses_;  ///< With a value for every input.
    BlockId header_ = 0;
    TripBasis basis_ = TripBasis::limit;  ///< Of the inputs that `guesses_` has read.
};

}  // namespace drawcost::shader
