#include "estimator/shader/ir/trip_count.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <map>
#include <set>
#include <utility>

#include "base/units.h"
#include "estimator/shader/ir/limit.h"

namespace drawcost::ir {
namespace {

/// A node with all that it depends on, which can be stepped through the trips of a loop.
class Slice {
public:
    /// None when the node depends on more than arithmetic, constants and the loop's own phis.
    static std::optional<Slice> of(const Graph& graph, NodeId root, const Loop& loop) {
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
            Step step{.node = graph[id]};
            const std::vector<NodeId> sources = *sources_of(graph, id, loop);
            std::ranges::transform(sources, step.sources.begin(), [&](NodeId source) { return places.at(source); });
            if (!sources.empty()) step.source_type = graph[sources[0]].type;
            slice.steps_.push_back(step);
        }
        slice.root_ = places.at(root);
        slice.values_.resize(places.size());
        return slice;
    }

    /// The value on the first trip.
    Bits start() {
        for (std::size_t i = 0; i < steps_.size(); ++i) values_[i] = steps_[i].node.imm;
        return run(true);
    }

    /// The value on the next trip.
    Bits advance() {
        for (Step& step : steps_)
            if (step.node.op == Op::phi) step.carried = values_[step.sources[1]];
        return run(false);
    }

    [[nodiscard]] std::size_t size() const { return steps_.size(); }

private:
    struct Step {
        Node node;
        Type source_type = Type::i32;
        std::array<std::size_t, 3> sources{};
        Bits carried = 0;
    };

    static std::optional<std::vector<NodeId>> sources_of(const Graph& graph, NodeId id, const Loop& loop) {
        const Node& node = graph[id];
        if (is_arithmetic(node.op) || node.op == Op::constant)
            return std::vector(graph.operands(id).begin(), graph.operands(id).end());
        if (node.op != Op::phi || node.block != loop.header) return std::nullopt;
        return std::vector{graph.blocks[loop.entry].arguments[node.imm], graph.blocks[loop.latch].arguments[node.imm]};
    }

    Bits run(bool first_trip) {
        // A first value may have been resized after its phi was made, so the first trip takes two passes.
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
};

}  // namespace

Loop describe_loop(const Graph& graph, BlockId entry, BlockId latch) {
    assert(graph.blocks[entry].successors[0] == graph.blocks[latch].successors[0] && entry < latch);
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
            loop.exits.push_back({at, block.condition, !stays(block.successors[0])});
        if (ahead.empty()) break;
    }
    return loop;
}

void require_counting_steps(std::size_t steps) {
    if (steps > max_counting_steps)
        throw TooLarge("counting the trips of its loops takes over " + with_commas(max_counting_steps) + " steps");
}

std::optional<int> TripCounter::count(const Graph& graph, const Loop& loop, int limit) {
    constexpr int cost_of_slicing = 32;  // In trips.
    std::optional<int> fewest;
    for (const LoopExit& exit : loop.exits) {
        std::optional<Slice> slice = Slice::of(graph, exit.condition, loop);
        if (!slice) continue;
        const int most = fewest.value_or(limit);
        int trips = 0;
        for (Bits value = slice->start(); (value != 0) != exit.leaves_when && trips <= most; ++trips)
            value = slice->advance();
        steps_ += slice->size() * static_cast<std::size_t>(trips + cost_of_slicing);
        require_counting_steps(steps_);
        if (trips <= most) fewest = trips;
    }
    return fewest;
}

}  // namespace drawcost::ir
