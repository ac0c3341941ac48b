#include "estimator/shader/cost/trip_estimate.h"

#include <algorithm>
#include <tuple>

#include "estimator/shader/ir/trip_count.h"
#include "estimator/shader/ir/trip_range.h"

namespace drawcost::shader {

using ir::Range;

std::optional<Range> input_range(const Program& program, NodeId id, std::optional<double> value) {
    const ir::Node& node = program.graph[id];
    if (value) return Range::of_constant(node.type, ir::bits_of(node.type, *value));
    if (node.op != Op::system_value || node.type == Type::boolean) return std::nullopt;
    const ir::LocalId kind = program.resource_of(id).local_id;
    const ir::Declarations& declarations = program.declarations;
    const auto [x, y, z] = declarations.workgroup_size;
    if (kind == ir::LocalId::other || declarations.workgroup_size_is_placeholder || std::min({x, y, z}) < 1 ||
        node.imm > 2)
        return Range{0, ir::unbounded};
    const double size = kind == ir::LocalId::by_axis ? declarations.workgroup_size.at(node.imm) : 1.0 * x * y * z;
    return ir::stored_as({0, size - 1}, node.type);
}

TripEstimate TripEstimator::estimate(BlockId header) {
    header_ = header;
    const LoopInfo& loop = loops_.by_header.at(header);
    TripEstimate estimate{.proven = Range::exactly(ir::unbounded)};
    // Beside another way out, a huge bound stands for "never".
    const double limit = loop.tests.size() == 1 && !loop.has_other_exits ? 0x1p32 : ir::max_counted_trips;
    for (const LoopTest& test : loop.tests) {
        const ir::LoopSet earlier = std::exchange(facts_.dependences, 0);
        const Range trips = ir::trip_range(facts_, header, test.stays, std::min(estimate.proven.most, limit));
        if (!trips.is_exact() && !loops_.reads_data[test.stays.node]) estimate.narrowed_by |= facts_.dependences;
        facts_.dependences |= earlier;
        const auto keep_first = [&](double count, double& least, BlockId& exit) {
            if (std::isfinite(count) && std::tie(count, test.exit) < std::tie(least, exit))
                std::tie(least, exit) = std::tie(count, test.exit);
        };
        keep_first(trips.least, estimate.proven.least, estimate.earliest_exit);
        keep_first(trips.most, estimate.proven.most, estimate.latest_exit);
    }
    if (loop.has_other_exits || estimate.proven.least == ir::unbounded) {
        estimate.proven.least = 0;
        estimate.earliest_exit = header;
    }
    estimate.likely = estimate.proven.most;
    estimate.likely_exit = estimate.latest_exit;
    if (!estimate.is_exact()) guess(loop, estimate);
    return estimate;
}

/// A test that needs no guess wins, since a warp goes on for as long as any of its threads does.
void TripEstimator::guess(const LoopInfo& loop, TripEstimate& estimate) {
    if (!guesses_) guesses_.emplace(program_.graph, program_.flow, [this](NodeId id) { return guessed_input(id); });
    std::tuple best{true, ir::unbounded, TripBasis::guess, loop.exits.empty() ? none : loop.exits.front()};
    for (const LoopTest& test : loop.tests) {
        if (!std::get<0>(best) && loops_.reads_data[test.stays.node]) break;
        guesses_->forget();
        basis_ = TripBasis::limit;
        // Made-up data may keep a loop going for ever, which must not take long to find out.
        constexpr double most_trips_on_data = 4096;
        const double limit = loops_.reads_data[test.stays.node] ? most_trips_on_data : ir::max_counted_trips;
        const Range trips = ir::trip_range(*guesses_, header_, test.stays, limit);
        if (!std::isfinite(trips.most)) continue;
        const bool is_guess = basis_ == TripBasis::guess || !trips.is_exact();
        best = std::min(
            best, is_guess ? std::tuple(true, std::max<double>(trips.least, default_trips), TripBasis::guess, test.exit)
                           : std::tuple(false, trips.most, basis_, test.exit));
    }
    const auto [is_guess, trips, basis, exit] = best;
    estimate.likely = estimate.proven.nearest_to(std::isfinite(trips) ? trips : default_trips);
    estimate.basis = basis;
    if (estimate.likely < estimate.proven.most) estimate.likely_exit = exit;
}

std::optional<Range> TripEstimator::guessed_input(NodeId id) {
    const ir::Node& node = program_.graph[id];
    if (node.block >= header_ || (node.op == Op::phi && !program_.flow.is_header(node.block))) return std::nullopt;
    const Range proven = facts_.range(id);
    if (proven.is_exact()) return proven;
    const std::optional<double> initial = node.op == Op::uniform ? uniforms_.default_for(program_, id) : std::nullopt;
    basis_ = std::max(basis_, initial ? TripBasis::defaults : TripBasis::guess);
    if (node.op == Op::phi && std::isfinite(proven.most - proven.least))
        return input_range(program_, id, (proven.least + proven.most) / 2);
    // Texels and varyings are mostly fractions, which a count is then scaled from.
    const bool is_fraction = node.op != Op::uniform && node.op != Op::phi && ir::is_float(node.type);
    return input_range(program_, id, initial.value_or(proven.nearest_to(is_fraction ? 1 : default_trips)));
}

}  // namespace drawcost::shader
