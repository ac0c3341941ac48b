#include "estimator/shader/cost/paths.h"

#include <algorithm>
#include <cassert>

namespace drawcost::shader {
namespace {

/// The share of warps whose threads disagree at a divergent branch. Guessed.
constexpr double divergent_share = 0.25;

/// Costs go up from the innermost regions, and then frequencies come down from the program's.
class Tracer {
public:
    Tracer(std::span<const Region> regions, std::span<const LoopRun> loops, PathKind kind, std::span<const double> cost)
        : regions_(regions), loops_(loops), kind_(kind), cost_(cost), totals_(regions.size()) {}

    std::vector<double> run() {
        for (std::size_t region = 0; region + 1 < regions_.size(); ++region) {
            find_remaining_costs(regions_[region]);
            totals_[region].cost = steps_[0].remaining;
        }
        std::vector<double> frequencies(cost_.size());
        totals_.back().runs = 1;
        for (std::size_t region = regions_.size(); region-- > 0;)
            if (totals_[region].runs > 0) distribute(regions_[region], totals_[region].runs, frequencies);
        return frequencies;
    }

private:
    struct RegionTotals {
        double cost = 0;
        double runs = 0;
    };

    struct StepTotals {
        double remaining = 0;  ///< The cost from its start to the end of the region.
        std::uint32_t best = none;
        double share = 0;            ///< Of the region's runs, when each warp's threads agree.
        double divergent_share = 0;  ///< When they disagree wherever they can.
    };

    [[nodiscard]] double cost_of(const Region::Step& step) const {
        if (step.loop == none) return cost_[step.block];
        double sum = totals_[loops_[step.loop].last].cost;
        for (const auto& [region, count] : loops_[step.loop].trips) sum += count * totals_[region].cost;
        return sum;
    }

    void find_remaining_costs(const Region& region) {
        steps_.assign(region.steps.size(), {});
        for (std::size_t i = steps_.size(); i-- > 0;) {
            std::uint32_t& best = steps_[i].best;
            for (const std::uint32_t next : region.steps[i].next)
                if (best == none || (steps_[best].remaining < steps_[next].remaining) != (kind_ == PathKind::shortest))
                    best = next;
            steps_[i].remaining = cost_of(region.steps[i]) + (best == none ? 0 : steps_[best].remaining);
        }
    }

    void spread(const Region& region, double StepTotals::* share_of, bool diverges) {
        steps_[0].*share_of = 1;
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            const Region::Step& step = region.steps[i];
            // Threads reconverge here, so a block runs no more often than its dominator.
            const double share = steps_[i].*share_of = std::min(steps_[i].*share_of, steps_[step.dominator].*share_of);
            for (const std::uint32_t next : step.next) {
                const bool runs_all = diverges && step.divergent;
                if (kind_ == PathKind::expected && !runs_all)
                    steps_[next].*share_of += share / static_cast<double>(step.next.size());
                else if (runs_all || next == steps_[i].best)
                    steps_[next].*share_of += share;
            }
        }
    }

    void distribute(const Region& region, double runs, std::vector<double>& frequencies) {
        find_remaining_costs(region);
        spread(region, &StepTotals::share, kind_ == PathKind::warp);
        if (kind_ == PathKind::expected) spread(region, &StepTotals::divergent_share, true);
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            double share = steps_[i].share;
            if (kind_ == PathKind::expected) share += divergent_share * (steps_[i].divergent_share - share);
            const Region::Step& step = region.steps[i];
            if (step.loop == none) {
                frequencies[step.block] += runs * share;
                continue;
            }
            totals_[loops_[step.loop].last].runs += runs * share;
            for (const auto& [inner, count] : loops_[step.loop].trips) totals_[inner].runs += runs * share * count;
        }
    }

    std::span<const Region> regions_;
    std::span<const LoopRun> loops_;
    PathKind kind_;
    std::span<const double> cost_;
    std::vector<RegionTotals> totals_;
    std::vector<StepTotals> steps_;  ///< Of the region in hand.
};

}  // namespace

std::vector<double> block_frequencies(std::span<const Region> regions, std::span<const LoopRun> loops, PathKind kind,
                                      std::span<const double> cost) {
    assert(cost.size() == 1 || !regions.empty());
    if (cost.size() == 1) return {1};
    return Tracer(regions, loops, kind, cost).run();
}

}  // namespace drawcost::shader
