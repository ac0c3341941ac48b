#include "estimator/shader/paths.h"

#include <algorithm>
#include <map>

namespace drawcost::shader {
namespace {

/// The share of warps whose threads disagree at a divergent branch. Guessed.
constexpr double parted_share = 0.25;

/// A loop is its trips, each a way from its header to its latch, and then one more way from its header out.
class Tracer {
public:
    Tracer(const Program& program, const Control& control, Way way, std::span<const double> cost)
        : program_(program), flow_(program.flow), control_(control), way_(way), cost_(cost.begin(), cost.end()) {}

    std::vector<double> run() {
        std::map<BlockId, std::vector<double>> laps;
        for (BlockId header = flow_.size(); header-- > 0;) {
            if (!flow_.is_header(header)) continue;
            const std::vector<double>& lap = laps[header] = trace(header, flow_[header].latch);
            double lap_cost = 0;
            for (std::size_t i = 0; i < lap.size(); ++i) lap_cost += lap[i] * cost_[header + i];
            cost_[header] += trips(header) * lap_cost;
        }
        std::vector<double> frequencies = trace(0, flow_.size() - 1);
        for (const auto& [header, lap] : laps) {
            const double times = frequencies[header] * trips(header);
            for (std::size_t i = 0; i < lap.size(); ++i) frequencies[header + i] += times * lap[i];
        }
        return frequencies;
    }

private:
    static constexpr double no_way = -1;

    /// From the start of one block to the end of the route: the cost, and the sides that lead there.
    struct Leg {
        double rest = no_way;
        BlockId best = none;
        BlockId other = none;
    };

    [[nodiscard]] double trips(BlockId header) const {
        return way_ == Way::shortest ? control_.fewest_trips[header] : control_.trips[header];
    }

    /// Plans `route_` for the blocks from `first` to `last`. Returns whether a way leads through.
    bool plan(BlockId first, BlockId last, bool follows_given) {
        route_.assign(last + 1 - first, {});
        route_.back().rest = cost_[last];
        for (BlockId block = last; block-- > first;) {
            Leg& leg = route_[block - first];
            const BlockId only_way = follows_given ? control_.only_way[block] : none;
            const auto rest = [&](BlockId next) { return route_[next - first].rest; };
            for (const BlockId next : program_.graph.blocks[block].next())
                if ((only_way == none || only_way == next) && next > block && next <= last && rest(next) != no_way)
                    (leg.best == none ? leg.best : leg.other) = next;
            if (leg.other != none && (rest(leg.best) < rest(leg.other)) != (way_ == Way::shortest))
                std::swap(leg.best, leg.other);
            if (leg.best != none) leg.rest = cost_[block] + rest(leg.best);
        }
        return route_.front().rest != no_way;
    }

    std::vector<double> trace(BlockId first, BlockId last) {
        if (!plan(first, last, true)) {
            // Given uniforms can leave a loop no way round, and then it makes no trips; or no way out.
            if (last != flow_.size() - 1) return std::vector<double>(route_.size());
            plan(first, last, false);
        }
        if (way_ != Way::expected) return spread(first, way_ == Way::warp);
        std::vector<double> agreed = spread(first, false);
        const std::vector<double> parted = spread(first, true);
        for (std::size_t i = 0; i < agreed.size(); ++i) agreed[i] += parted_share * (parted[i] - agreed[i]);
        return agreed;
    }

    [[nodiscard]] std::vector<double> spread(BlockId first, bool warp_parts) const {
        std::vector<double> shares(route_.size());
        shares[0] = 1;
        for (BlockId block = first; block - first < shares.size(); ++block) {
            // Threads that parted are one warp again here, so a block runs no more often than its dominator.
            double& share = shares[block - first];
            if (block > first && share > 0) share = std::min(share, shares[flow_[block].dominator - first]);
            const auto [rest, best, other] = route_[block - first];
            if (share == 0 || best == none) continue;
            const bool both = other != none && warp_parts && program_.divergent[program_.graph.blocks[block].condition];
            const bool halves = other != none && !both && way_ == Way::expected;
            shares[best - first] += halves ? share / 2 : share;
            if (both || halves) shares[other - first] += halves ? share / 2 : share;
        }
        return shares;
    }

    const Program& program_;
    const ir::Flow& flow_;
    const Control& control_;
    Way way_;
    std::vector<double> cost_;  ///< A header's includes the trips of its loop, once those are known.
    std::vector<Leg> route_;
};

}  // namespace

std::vector<double> block_frequencies(const Program& program, const Control& control, Way way,
                                      std::span<const double> cost) {
    if (program.flow.size() == 1) return {1};
    return Tracer(program, control, way, cost).run();
}

}  // namespace drawcost::shader
