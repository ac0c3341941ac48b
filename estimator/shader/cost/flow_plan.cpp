#include "estimator/shader/cost/flow_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "estimator/shader/ir/trip_count.h"
#include "estimator/shader/ir/trip_range.h"

namespace drawcost::shader {
namespace {

using ir::LoopSet;
using ir::Range;

/// Past either of these, the trips that remain are planned as one, with each counter as a range.
constexpr std::size_t most_work_trip_by_trip = 1'000'000;
constexpr std::size_t most_regions = 4096;
/// Keeps every cost a finite number.
constexpr double most_nested_trips = 1e30;

class Planner {
public:
    Planner(const Program& program, const Loops& loops, const UniformValues& uniforms, Trips trips)
        : program_(program),
          flow_(program.flow),
          loops_(loops),
          uniforms_(uniforms),
          trips_(trips),
          facts_(program.graph, program.flow, [this](NodeId id) { return known_input(id); }),
          estimator_(program, loops, uniforms, facts_) {}

    FlowPlan run() && {
        Outcome outcome;
        plan_.regions.push_back(plan_region(0, flow_.size() - 1, outcome));
        return std::move(plan_);
    }

private:
    /// What planning some blocks has found, besides their regions.
    struct Outcome {
        std::set<BlockId> targets;  ///< The blocks outside the loop that they may lead to.
        LoopSet narrowed_by = 0;    ///< The loops whose exact trip could decide more of them.
        double inner_trips = 1;     ///< The most that their innermost blocks may run.
    };

    struct PlannedLoop {
        std::uint32_t index = none;
        Outcome outcome;
        LoopSet dependences = 0;
        std::uint64_t time = 0;
    };

    std::optional<Range> known_input(NodeId id) {
        if (program_.graph[id].op != Op::uniform) return input_range(program_, id, std::nullopt);
        std::optional<double> value = uniforms_.given_for(program_, id);
        if (!value && trips_ == Trips::likely) {
            value = uniforms_.default_for(program_, id);
            if (value) plan_.defaults_read[uniform_name(program_, id)] = *value;
        }
        return input_range(program_, id, value);
    }

    [[nodiscard]] std::size_t work() const { return facts_.steps() + steps_made_; }

    [[nodiscard]] bool may_follow_counter(NodeId condition) const {
        if (loops_.reads_data.empty() || !loops_.reads_data[condition]) return true;
        const auto is_free_of_data = [&](ir::Condition part) { return !loops_.reads_data[part.node]; };
        return std::ranges::any_of(std::array{true, false}, [&](bool holds) {
            return std::ranges::any_of(ir::conjuncts_of(program_.graph, flow_, {condition, holds}), is_free_of_data);
        });
    }

    /// A way out of the loop is only noted. The trip goes on, and so takes at least as long as one that leaves.
    void plan_branch(Region::Step& step, BlockId end, Outcome& outcome) {
        const ir::Block& block = program_.graph.blocks[step.block];
        const bool may_leave = std::max(block.successors[0], block.successors[1]) > end;
        const LoopSet earlier = std::exchange(facts_.dependences, 0);
        for (const bool taken : {true, false}) {
            const BlockId next = block.successors.at(taken ? 0 : 1);
            if (next <= end) {
                if (may_leave || facts_.may_hold({block.condition, taken})) step.next.push_back(next);
            } else if (!outcome.targets.contains(next) && facts_.may_hold({block.condition, taken})) {
                outcome.targets.insert(next);
            }
        }
        if (step.next.size() > 1 && (facts_.dependences & ~outcome.narrowed_by) != 0 &&
            may_follow_counter(block.condition))
            outcome.narrowed_by |= facts_.dependences;
        facts_.dependences |= earlier;
        step.divergent = program_.divergent[block.condition];
    }

    void plan_inner_loop(Region::Step& step, BlockId end, Outcome& outcome) {
        PlannedLoop& loop = planned_[step.block];
        if (!facts_.is_unchanged(loop.dependences, loop.time)) loop = plan_loop(step.block);
        facts_.dependences |= loop.dependences;
        outcome.narrowed_by |= loop.outcome.narrowed_by;
        outcome.inner_trips = std::max(outcome.inner_trips, loop.outcome.inner_trips);
        step.loop = loop.index;
        for (const BlockId target : loop.outcome.targets) {
            step.divergent |= program_.divergent[ir::entry_condition(program_.graph, flow_, target)->node];
            if (target <= end)
                step.next.push_back(target);
            else
                outcome.targets.insert(target);
        }
        if (step.next.empty()) step.next.push_back(loops_.by_header.at(step.block).targets.front());
    }

    /// The blocks from `first`, the entry or a loop's header, up to `last`.
    Region plan_region(BlockId first, BlockId last, Outcome& outcome) {
        const BlockId end = flow_.is_header(first) ? flow_[first].latch : last;
        Region region;
        ir::Flags is_reached(end + 1 - first);
        std::vector<std::uint32_t> step_of(is_reached.size());
        is_reached[0] = true;
        for (BlockId block = first; block <= last; ++block) {
            if (!is_reached[block - first]) continue;
            Region::Step step{.block = block,
                              .dominator = block == first ? 0 : step_of[flow_[block].dominator - first]};
            const bool is_loop = block != first && flow_.is_header(block);
            if (is_loop)
                plan_inner_loop(step, end, outcome);
            else if (program_.graph.blocks[block].branches())
                plan_branch(step, end, outcome);
            else
                step.next.push_back(program_.graph.blocks[block].successors[0]);
            const BlockId last_member = is_loop ? flow_[block].latch : block;
            if (last_member >= last) step.next.clear();
            for (const BlockId next : step.next) is_reached[next - first] = true;
            for (BlockId member = block; member <= last_member; ++member)
                step_of[member - first] = static_cast<std::uint32_t>(region.steps.size());
            region.steps.push_back(std::move(step));
        }
        for (Region::Step& step : region.steps)
            for (std::uint32_t& next : step.next) next = step_of[next - first];
        steps_made_ += is_reached.size();
        ir::require_counting_steps(work());
        return region;
    }

    std::uint32_t intern(Region region) {
        std::vector<std::uint32_t> key;
        for (const Region::Step& step : region.steps) {
            key.insert(key.end(), {step.block, step.loop, static_cast<std::uint32_t>(step.next.size())});
            key.insert(key.end(), step.next.begin(), step.next.end());
        }
        const auto [entry, is_new] = region_indices_.try_emplace(std::move(key), plan_.regions.size());
        if (is_new) plan_.regions.push_back(std::move(region));
        return entry->second;
    }

    std::uint32_t intern(LoopRun run) {
        std::vector<double> key{static_cast<double>(run.last), run.estimate.proven.least, run.estimate.proven.most,
                                run.estimate.likely};
        for (const auto& [region, count] : run.trips) key.insert(key.end(), {static_cast<double>(region), count});
        const auto [entry, is_new] = loop_indices_.try_emplace(std::move(key), plan_.loops.size());
        if (is_new) plan_.loops.push_back(std::move(run));
        return entry->second;
    }

    void add_trips(LoopRun& run, double count, Outcome& outcome) {
        const std::uint32_t region = intern(plan_region(run.header, flow_[run.header].latch, outcome));
        const auto same = std::ranges::find(run.trips, region, &LoopRun::Trips::region);
        (same == run.trips.end() ? run.trips.emplace_back(region) : *same).count += count;
    }

    /// Leaves the loop on the trip after those.
    void plan_each_trip(LoopRun& run, double count, Outcome& outcome) {
        const std::vector<NodeId>& counters = loops_.by_header.at(run.header).counters;
        run.trips.clear();
        facts_.set_trips(run.header, Range::exactly(0), ir::initial_values(facts_, counters));
        for (int done = 0; done < count; ++done) {
            const double trip = done;
            if (work() > most_work_trip_by_trip || plan_.regions.size() > most_regions) {
                facts_.set_trips(run.header, {trip, count - 1});
                add_trips(run, count - trip, outcome);
                facts_.set_trips(run.header, Range::exactly(count));
                return;
            }
            add_trips(run, 1, outcome);
            facts_.set_trips(run.header, Range::exactly(trip + 1), ir::next_values(facts_, counters));
        }
    }

    /// The trips to plan, and the branch that then leaves.
    [[nodiscard]] std::pair<double, BlockId> choose(const TripEstimate& estimate) const {
        if (trips_ == Trips::fewest) return {estimate.proven.least, estimate.earliest_exit};
        if (trips_ == Trips::likely) return {estimate.likely, estimate.likely_exit};
        if (std::isfinite(estimate.proven.most)) return {estimate.proven.most, estimate.latest_exit};
        // A default that turns a loop off must not hide what the loop costs.
        return {std::max(estimate.likely, 1.0), estimate.likely_exit};
    }

    PlannedLoop plan_loop(BlockId header) {
        const LoopSet earlier = std::exchange(facts_.dependences, 0);
        const LoopSet own = facts_.bit_of(header);
        const std::vector<BlockId>& all_targets = loops_.by_header.at(header).targets;
        LoopRun run{.header = header, .estimate = estimator_.estimate(header)};
        const auto [count, exit] = choose(run.estimate);

        Outcome outcome;
        facts_.set_trips(header, {0, std::max(count - 1, 0.0)});
        add_trips(run, count, outcome);
        if (count == 0) outcome.targets.clear();
        if (count > 1 && (outcome.narrowed_by & own) != 0)
            plan_each_trip(run, count, outcome);
        else
            facts_.set_trips(header, Range::exactly(count));
        run.last = intern(plan_region(header, exit == none ? flow_[header].latch : exit, outcome));

        // A guessed count may end a loop whose test still holds.
        for (const BlockId target : all_targets)
            if (flow_[target].predecessors[0] == exit || (trips_ == Trips::fewest && !run.estimate.is_exact()))
                outcome.targets.insert(target);
        outcome.inner_trips *= count + 1;
        if (outcome.inner_trips > most_nested_trips)
            throw ir::TooLarge(fmt::format("its loops inside one another make over {} trips", most_nested_trips));
        outcome.narrowed_by = (outcome.narrowed_by | run.estimate.narrowed_by) & (own - 1);
        const LoopSet around = std::exchange(facts_.dependences, earlier) & (own - 1);
        facts_.leave(header, run.estimate.proven, around);
        return {intern(std::move(run)), std::move(outcome), around, facts_.now()};
    }

    const Program& program_;
    const ir::Flow& flow_;
    const Loops& loops_;
    const UniformValues& uniforms_;
    Trips trips_;
    ir::RangeAnalysis facts_;
    TripEstimator estimator_;
    FlowPlan plan_;
    std::map<BlockId, PlannedLoop> planned_;  ///< The latest plan of each loop.
    std::map<std::vector<std::uint32_t>, std::uint32_t> region_indices_;
    std::map<std::vector<double>, std::uint32_t> loop_indices_;
    std::size_t steps_made_ = 0;
};

}  // namespace

FlowPlan plan_flow(const Program& program, const Loops& loops, const UniformValues& uniforms, Trips trips) {
    return Planner(program, loops, uniforms, trips).run();
}

}  // namespace drawcost::shader
