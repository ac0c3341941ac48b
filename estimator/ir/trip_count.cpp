#include "estimator/ir/trip_count.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "estimator/ir/limit.h"
#include "models/units.h"

namespace drawcost::ir {
namespace {

/// A node with all that it depends on, which can be stepped through the trips of a loop.
class Slice {
public:
    /// None when the node depends on more than arithmetic, constants, uniforms and the loop's own phis.
    static std::optional<Slice> of(const Graph& graph, NodeId root, const Loop* loop) {
        constexpr std::size_t most_nodes = 256;
        std::map<NodeId, std::size_t> places;
        for (std::vector<NodeId> work{root}; !work.empty();) {
            const NodeId id = work.back();
            work.pop_back();
            if (!places.emplace(id, 0).second) continue;
            const std::optional<std::vector<NodeId>> sources = sources_of(graph, id, loop);
            if (!sources || places.size() > most_nodes) return std::nullopt;
            work.insert(work.end(), sources->begin(), sources->end());
        }
        Slice slice;
        for (std::size_t next = 0; auto& [id, place] : places) place = next++;
        for (const auto& [id, place] : places) {
            Step step{.id = id, .node = graph[id]};
            const std::vector<NodeId> sources = *sources_of(graph, id, loop);
            std::ranges::transform(sources, step.sources.begin(), [&](NodeId source) { return places.at(source); });
            if (!sources.empty()) step.source_type = graph[sources[0]].type;
            slice.steps_.push_back(step);
        }
        slice.root_ = places.at(root);
        slice.values_.resize(places.size());
        return slice;
    }

    [[nodiscard]] std::vector<NodeId> uniforms() const {
        std::vector<NodeId> found;
        for (const Step& step : steps_)
            if (step.node.op == Op::uniform) found.push_back(step.id);
        return found;
    }

    /// The value on the first trip; none when it needs a uniform that is not known.
    std::optional<Bits> start(const KnownUniforms& known) {
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            const Node& node = steps_[i].node;
            std::optional<Bits> value = node.imm;
            if (node.op == Op::uniform) value = known ? known(node) : std::nullopt;
            if (!value) return std::nullopt;
            values_[i] = *value;
        }
        return run(true);
    }

    /// The value on the next trip.
    Bits advance() {
        for (Step& step : steps_)
            if (step.node.op == Op::phi) step.carried = values_[step.sources[1]];
        return run(false);
    }

    /// After `start`: whether the root orders a counter and a fixed value, and the counter moves by a fixed amount
    /// that cannot wrap it in so many trips.
    [[nodiscard]] bool changes_once_within(int trips) {
        const Step& test = steps_[root_];
        if (test.node.op < Op::ilt || test.node.op > Op::ule || test.source_type != Type::i32 ||
            std::ranges::count(steps_, Op::phi, [](const Step& step) { return step.node.op; }) != 1)
            return false;
        counter_ = static_cast<std::size_t>(
            std::ranges::find(steps_, Op::phi, [](const Step& step) { return step.node.op; }) - steps_.begin());
        const std::size_t next = steps_[counter_].sources[1];
        const auto is_counter = [&](std::size_t i) { return i == counter_ || i == next; };
        const auto is_fixed = [&](std::size_t i) { return steps_[i].node.per_draw; };
        const auto [a, b, c] = test.sources;
        const Step& sum = steps_[next];
        if (sum.node.op != Op::iadd || sum.sources[0] != counter_ || !is_fixed(sum.sources[1]) ||
            !((is_counter(a) && is_fixed(b)) || (is_fixed(a) && is_counter(b))))
            return false;
        first_count_ = static_cast<std::int32_t>(values_[counter_]);
        stride_ = static_cast<std::int32_t>(values_[sum.sources[1]]);
        const std::int64_t last = first_count_ + stride_ * (trips + 1);
        return std::in_range<std::int32_t>(last) && (test.node.op < Op::ult || std::min(first_count_, last) >= 0);
    }

    /// For such a slice, the value after so many trips.
    Bits skip_to(int trips) {
        steps_[counter_].carried = static_cast<std::uint32_t>(first_count_ + stride_ * trips);
        return run(false);
    }

    [[nodiscard]] std::size_t size() const { return steps_.size(); }

private:
    struct Step {
        NodeId id = none;
        Node node;
        Type source_type = Type::i32;
        std::array<std::size_t, 3> sources{};
        Bits carried = 0;
    };

    static std::optional<std::vector<NodeId>> sources_of(const Graph& graph, NodeId id, const Loop* loop) {
        const Node& node = graph[id];
        if (is_arithmetic(node.op) || node.op == Op::constant || node.op == Op::uniform)
            return std::vector(graph.operands(id).begin(), graph.operands(id).end());
        if (node.op != Op::phi || !loop || node.block != loop->header) return std::nullopt;
        return std::vector{graph.blocks[loop->entry].arguments[node.imm],
                           graph.blocks[loop->latch].arguments[node.imm]};
    }

    Bits run(bool first_trip) {
        // A first value may have been resized after its phi was made, so the first trip settles in two passes.
        for (int pass = first_trip ? 2 : 1; pass > 0; --pass) {
            for (std::size_t i = 0; i < steps_.size(); ++i) {
                const Step& step = steps_[i];
                const auto [a, b, c] = step.sources;
                if (step.node.op == Op::phi)
                    values_[i] = first_trip ? values_[a] : step.carried;
                else if (is_arithmetic(step.node.op))
                    values_[i] =
                        fold(step.node.op, step.node.type, step.source_type, {values_[a], values_[b], values_[c]});
            }
        }
        return values_[root_];
    }

    std::vector<Step> steps_;
    std::vector<Bits> values_;
    std::size_t root_ = 0;
    std::size_t counter_ = 0;
    std::int64_t first_count_ = 0;
    std::int64_t stride_ = 0;
};

}  // namespace

Loop describe_loop(const Graph& graph, BlockId entry, BlockId latch) {
    Loop loop{.entry = entry, .header = graph.blocks[entry].successors[0], .latch = latch};
    const auto within = [&](BlockId block) { return block >= loop.header && block <= latch; };
    std::vector<bool> reaches_latch(latch + 1 - loop.header);
    const auto stays = [&](BlockId block) { return within(block) && reaches_latch[block - loop.header]; };
    reaches_latch.back() = true;
    for (bool changed = true; std::exchange(changed, false);) {  // One more pass for each level of inner loops.
        for (BlockId block = latch; block-- > loop.header;) {
            if (stays(block) || std::ranges::none_of(graph.blocks[block].next(), stays)) continue;
            reaches_latch[block - loop.header] = changed = true;
        }
    }

    // Every trip passes a block exactly when no edge of the trip leaps over it.
    std::set<BlockId> ahead{loop.header};
    while (*ahead.begin() != latch) {
        const bool on_every_trip = ahead.size() == 1;
        const BlockId at = ahead.extract(ahead.begin()).value();
        const Block& block = graph.blocks[at];
        int staying = 0;
        for (const BlockId next : block.next()) {
            if (next <= at || !stays(next)) continue;
            ahead.insert(next);
            ++staying;
        }
        if (on_every_trip && block.branches() && staying == 1)
            loop.exits.push_back({block.condition, !stays(block.successors[0])});
        if (ahead.empty()) break;
    }
    return loop;
}

std::optional<int> TripCounter::count(const Graph& graph, const Loop& loop, const KnownUniforms& known, int limit) {
    constexpr int cost_of_slicing = 32;  // In trips.
    std::optional<int> fewest;
    for (const LoopExit& exit : loop.exits) {
        std::optional<Slice> slice = Slice::of(graph, exit.condition, &loop);
        const std::optional<Bits> first = slice ? slice->start(known) : std::nullopt;
        if (!first) continue;
        // A long test gets fewer steps, so that the time to give up stays small.
        const int most = std::min(fewest.value_or(limit), 8 * max_counted_trips / static_cast<int>(slice->size()));
        const auto leaves = [&](Bits value) { return (value != 0) == exit.leaves_when; };
        int trips = 0;
        if (!leaves(*first) && slice->changes_once_within(most)) {
            for (int end = most + 1; trips < end;) {
                const int middle = std::midpoint(trips, end);
                if (leaves(slice->skip_to(middle)))
                    end = middle;
                else
                    trips = middle + 1;
            }
        } else {
            for (Bits value = *first; !leaves(value) && trips <= most; ++trips) value = slice->advance();
            steps_ += slice->size() * static_cast<std::size_t>(trips);
        }
        steps_ += slice->size() * cost_of_slicing;
        if (steps_ > max_counting_steps)
            throw TooLarge("counting the trips of its loops takes over " + with_commas(max_counting_steps) + " steps");
        if (trips <= most) fewest = trips;
    }
    return fewest;
}

std::vector<NodeId> bounding_uniforms(const Graph& graph, const Loop& loop) {
    std::set<NodeId> found;
    for (const LoopExit& exit : loop.exits)
        if (const std::optional<Slice> slice = Slice::of(graph, exit.condition, &loop))
            for (const NodeId uniform : slice->uniforms()) found.insert(uniform);
    return {found.begin(), found.end()};
}

std::optional<Bits> known_value(const Graph& graph, NodeId id, const KnownUniforms& known) {
    std::optional<Slice> slice = graph[id].per_draw ? Slice::of(graph, id, nullptr) : std::nullopt;
    return slice ? slice->start(known) : std::nullopt;
}

}  // namespace drawcost::ir
