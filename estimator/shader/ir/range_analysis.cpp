#include "estimator/shader/ir/range_analysis.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace drawcost::ir {
namespace {

constexpr int deepest_expression = 200;
constexpr int most_dominators = 32;

bool is_sum(Op op) { return op == Op::iadd || op == Op::fadd; }
bool is_minimum(Op op) { return op == Op::imin || op == Op::umin || op == Op::fmin; }
bool is_maximum(Op op) { return op == Op::imax || op == Op::umax || op == Op::fmax; }

}  // namespace

RangeAnalysis::RangeAnalysis(const Graph& analysed, const Flow& its_flow, Inputs inputs)
    : graph(analysed), flow(its_flow), inputs_(std::move(inputs)), results_(graph.size()), loops_(flow.size()) {}

LoopSet RangeAnalysis::bit_of(BlockId header) const {
    assert(flow.is_header(header));
    return LoopSet{1} << static_cast<unsigned>(std::min(flow[header].loop_depth, 64) - 1);
}

bool RangeAnalysis::is_unchanged(LoopSet loops, std::uint64_t since) const {
    return since >= forgotten_at_ && since >= moved_at_.at(static_cast<std::size_t>(std::bit_width(loops)));
}

void RangeAnalysis::set_trips(BlockId header, Range trips, PhiValues values) {
    const auto depth = static_cast<std::ptrdiff_t>(std::bit_width(bit_of(header)));
    std::fill(moved_at_.begin() + depth, moved_at_.end(), ++now_);
    loops_[header] = {{trips, 0, now_}, std::move(values)};
}

void RangeAnalysis::leave(BlockId header, Range trips, LoopSet around) {
    set_trips(header, trips);
    loops_[header].trips.loops = around;
}

Range RangeAnalysis::range(NodeId id) {
    const Node& node = graph[id];
    if (node.op == Op::constant) return Range::of_constant(node.type, node.imm);
    Result& result = results_[id];
    if (!is_unchanged(result.loops, result.time)) {
        if (depth_ == deepest_expression) return Range::any(node.type);
        const LoopSet outer = std::exchange(dependences, 0);
        ++depth_;
        ++steps_;
        result.range = compute(id);
        --depth_;
        result.loops = std::exchange(dependences, outer);
        result.time = now_;
    }
    dependences |= result.loops;
    return result.range;
}

Range RangeAnalysis::compute(NodeId id) {
    const Node& node = graph[id];
    if (node.op == Op::select) return compute_select(id);
    if (is_arithmetic(node.op)) return compute_arithmetic(id);
    if (const std::optional<Range> given = inputs_(id)) return *given;
    if (node.op != Op::phi) return Range::any(node.type);
    return flow.is_header(node.block) ? compute_carried(id) : compute_join(id);
}

Range RangeAnalysis::compute_arithmetic(NodeId id) {
    const Node& node = graph[id];
    const std::span<const NodeId> operands = graph.operands(id);
    if (node.op == Op::fadd) {
        const std::optional<Range> rest = real_remainder(operands[0], operands[1]);
        if (rest && !range(operands[0]).is_exact()) return *rest;
    }
    std::array<Range, 2> ranges;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const LoopSet earlier = std::exchange(dependences, 0);
        ranges.at(i) = range(operands[i]);
        // No other operand can narrow these, so it need not be worked out, now or on later trips.
        if (ranges.at(i) == Range{} && (is_sum(node.op) || is_comparison(node.op))) return Range::any(node.type);
        dependences |= earlier;
    }
    const Range whole =
        fold_ranges(node.op, node.type, graph[operands[0]].type, std::span(ranges).first(operands.size()));
    if (node.op == Op::isub && !whole.is_exact())
        return intersection(whole, remainder(operands[0], operands[1]).value_or(whole));
    return whole;
}

/// A remainder is lowered to `a - a / b * b`.
std::optional<Range> RangeAnalysis::remainder(NodeId dividend, NodeId product) {
    const Op op = graph[product].op;
    if (op != Op::imul && op != Op::shift_left) return std::nullopt;
    for (const std::size_t side : {0U, 1U}) {
        const NodeId quotient = graph.operand(product, side);
        const NodeId factor = graph.operand(product, 1 - side);
        const bool is_unsigned = graph[quotient].op == Op::udiv;
        if ((!is_unsigned && graph[quotient].op != Op::idiv) || graph.operand(quotient, 0) != dividend) continue;
        const NodeId divisor = graph.operand(quotient, 1);
        const bool shifts_back =
            side == 0 && graph.is_constant(factor) && graph.is_integer(divisor, Bits{1} << (graph[factor].imm & 31U));
        if (op == Op::imul ? factor != divisor : !shifts_back) continue;
        const Range size = is_unsigned ? as_unsigned(range(divisor), graph[divisor].type) : range(divisor);
        const double most = std::max({size.most - 1, -size.least - 1, 0.0});
        return Range{is_unsigned || range(dividend).least >= 0 ? 0 : -most, most};
    }
    return std::nullopt;
}

/// `mod(a, b)` is lowered to `a + -(floor(a * (1 / b)) * b)`.
std::optional<Range> RangeAnalysis::real_remainder(NodeId dividend, NodeId negated_product) {
    const auto is_scaled = [&](NodeId id) {
        return graph[id].op == Op::fmul && graph.is_constant(graph.operand(id, 1));
    };
    const auto factor_of = [&](NodeId id) { return is_scaled(id) ? graph[graph.operand(id, 1)].real() : 1; };
    const auto unscaled = [&](NodeId id) { return is_scaled(id) ? graph.operand(id, 0) : id; };
    if (graph[negated_product].op != Op::fneg) return std::nullopt;
    const NodeId product = graph.operand(negated_product, 0);
    const Op rounding = graph[unscaled(product)].op;
    if (rounding != Op::floor && rounding != Op::trunc) return std::nullopt;
    const NodeId quotient = graph.operand(unscaled(product), 0);
    const double divisor = factor_of(product);
    const double ratio = factor_of(quotient) * divisor / factor_of(dividend);
    if (unscaled(quotient) != unscaled(dividend) || divisor <= 0 || std::abs(ratio - 1) > 1e-6) return std::nullopt;
    const double most = std::nextafter(static_cast<float>(std::min(divisor, 1e30)), 0.0F);
    return Range{rounding == Op::floor ? 0 : -most, most};
}

Range RangeAnalysis::narrowed(NodeId id, Range whole, Condition condition) {
    const Op op = graph[condition.node].op;
    if (!is_comparison(op)) return whole;
    const bool is_first = graph.operand(condition.node, 0) == id;
    if (!is_first && graph.operand(condition.node, 1) != id) return whole;
    const Range other = range(graph.operand(condition.node, is_first ? 1 : 0));
    const std::optional<Ordering> order = ordering_of(op, condition.holds);
    if (!order) return (op == Op::ieq || op == Op::feq) == condition.holds ? intersection(whole, other) : whole;
    const double gap = order->is_strict && !is_float(graph[id].type) ? 1 : 0;
    if (order->is_unsigned && other.least < 0) return whole;
    if (order->first_is_lower == is_first)
        return intersection(whole, {order->is_unsigned ? 0 : -unbounded, other.most - gap});
    return order->is_unsigned && whole.least < 0 ? whole : intersection(whole, {other.least + gap, unbounded});
}

Range RangeAnalysis::compute_select(NodeId id) {
    const NodeId condition = graph.operand(id, 0);
    const auto side = [&](bool holds) {
        const NodeId value = graph.operand(id, holds ? 1 : 2);
        return narrowed(value, range(value), {condition, holds});
    };
    const Range choice = range(condition);
    return choice.is_exact() ? side(choice.is(1)) : hull(side(true), side(false));
}

Range RangeAnalysis::compute_join(NodeId id) {
    const Flow::Facts& join = flow[graph[id].block];
    std::optional<Range> all;
    for (const BlockId before : join.predecessors) {
        const NodeId value = incoming(graph, id, before);
        Range arriving = range(value);
        bool arrives = true;
        BlockId block = before;
        for (int i = 0; i < most_dominators && arrives && block != join.dominator; ++i, block = flow[block].dominator) {
            const std::optional<Condition> entry = entry_condition(graph, flow, block);
            if (!entry) continue;
            arrives = may_hold(*entry);
            arriving = narrowed(value, arriving, *entry);
        }
        if (arrives) all = hull(all.value_or(arriving), arriving);
    }
    return all.value_or(Range::any(graph[id].type));
}

Range RangeAnalysis::compute_carried(NodeId id) {
    const BlockId header = graph[id].block;
    const Type type = graph[id].type;
    const LoopState& state = loops_[header];
    dependences |= bit_of(header);
    Range trips{0, unbounded};
    if (is_unchanged(state.trips.loops, state.trips.time)) {
        dependences |= state.trips.loops;
        trips = state.trips.range;
        const auto known = std::ranges::find(state.values, id, &PhiValues::value_type::first);
        if (known != state.values.end()) return known->second;
    }
    const NodeId initial = incoming(graph, id, flow[header].predecessors[0]);
    if (trips.is(0)) return range(initial);
    const std::optional<Range> step = offset_from(incoming(graph, id, flow[header].latch), id);
    if (!step) return Range::any(type);
    const Range first = range(initial);
    Range reached = first + *step * trips;
    if (is_float(type) && std::isfinite(trips.most)) {
        // Each sum is rounded, and so may have moved by up to one part in 2^24.
        const Range passed = hull(first, reached);
        const double drift = trips.most * 0x1p-23 * std::max(std::abs(passed.least), std::abs(passed.most));
        reached = intersection(reached + Range{-drift, drift}, first + *step * Range{0, unbounded});
    }
    return stored_as(reached, type);
}

std::optional<Range> RangeAnalysis::offset_from(NodeId id, NodeId phi) {
    int fuel = 64;
    return offset_from(id, phi, fuel);
}

std::optional<Range> RangeAnalysis::offset_from(NodeId id, NodeId phi, int& fuel) {
    if (id == phi) return Range::exactly(0);
    const BlockId header = graph[phi].block;
    const Op op = graph[id].op;
    if (graph[id].block < header || --fuel < 0) return std::nullopt;
    if (op == Op::phi) return offset_of_phi(id, phi, fuel);
    if (op == Op::select) {
        const std::optional<Range> taken = offset_from(graph.operand(id, 1), phi, fuel);
        const std::optional<Range> other = taken ? offset_from(graph.operand(id, 2), phi, fuel) : std::nullopt;
        return other ? std::optional(hull(*taken, *other)) : std::nullopt;
    }
    if (!is_sum(op) && op != Op::isub) return std::nullopt;
    const std::size_t moving = is_sum(op) && graph[graph.operand(id, 0)].block < header ? 1 : 0;
    const NodeId fixed = graph.operand(id, 1 - moving);
    if (graph[fixed].block >= header) return std::nullopt;
    const std::optional<Range> rest = offset_from(graph.operand(id, moving), phi, fuel);
    if (!rest) return std::nullopt;
    return op == Op::isub ? *rest - range(fixed) : *rest + range(fixed);
}

std::optional<Range> RangeAnalysis::offset_of_phi(NodeId id, NodeId phi, int& fuel) {
    const BlockId block = graph[id].block;
    if (block == graph[phi].block) return std::nullopt;
    if (flow.is_header(block)) {
        // The steps of an inner loop must be the same on every trip of the outer one, as constants are.
        const NodeId next = incoming(graph, id, flow[block].latch);
        if (!is_sum(graph[next].op) || graph.operand(next, 0) != id || !graph[graph.operand(next, 1)].per_draw)
            return std::nullopt;
        const std::optional<Range> first = offset_from(incoming(graph, id, flow[block].predecessors[0]), phi, fuel);
        return first ? std::optional(*first + range(graph.operand(next, 1)) * Range{0, unbounded}) : std::nullopt;
    }
    std::optional<Range> all;
    for (const BlockId before : flow[block].predecessors) {
        const std::optional<Range> one = offset_from(incoming(graph, id, before), phi, fuel);
        if (!one) return std::nullopt;
        all = hull(all.value_or(*one), *one);
    }
    return all;
}

Range RangeAnalysis::range_in(NodeId id, BlockId block) {
    const LoopSet earlier = std::exchange(dependences, 0);
    Range whole = range(id);
    const LoopSet own = dependences;
    for (int i = 0; i < most_dominators && block != 0 && !whole.is_exact(); ++i, block = flow[block].dominator) {
        const std::optional<Condition> entry = entry_condition(graph, flow, block);
        if (!entry) continue;
        for (const Condition part : conjuncts_of(graph, flow, *entry)) {
            const Range narrower = narrowed(id, whole, part);
            // An outer loop's own test would set each of its trips apart, for nothing.
            if (std::exchange(dependences, own) == own) whole = narrower;
        }
    }
    dependences |= earlier;
    return whole;
}

Range RangeAnalysis::difference(NodeId a, NodeId b) {
    constexpr int depth = 4;
    const Range plain = range(a) - range(b);
    if (range(a).is_exact() || range(b).is_exact()) return plain;
    return intersection(plain, {-greatest_difference(b, a, depth), greatest_difference(a, b, depth)});
}

double RangeAnalysis::greatest_difference(NodeId a, NodeId b, int depth) {
    if (a == b) return 0;
    double most = range(a).most - range(b).least;
    if (depth == 0) return most;
    const auto limit_to = [&](double other) { most = std::min(most, other); };
    const auto from_a = [&](std::size_t i) { return greatest_difference(graph.operand(a, i), b, depth - 1); };
    const auto from_b = [&](std::size_t i) { return greatest_difference(a, graph.operand(b, i), depth - 1); };
    for (const std::size_t i : {0U, 1U}) {
        if (is_sum(graph[a].op)) limit_to(from_a(i) + range(graph.operand(a, 1 - i)).most);
        if (is_sum(graph[b].op)) limit_to(from_b(i) - range(graph.operand(b, 1 - i)).least);
        if (is_minimum(graph[a].op)) limit_to(from_a(i));
        if (is_maximum(graph[b].op)) limit_to(from_b(i));
    }
    if (graph[a].op == Op::isub) limit_to(from_a(0) - range(graph.operand(a, 1)).least);
    if (graph[b].op == Op::isub) limit_to(from_b(0) + range(graph.operand(b, 1)).most);
    return most;
}

}  // namespace drawcost::ir
