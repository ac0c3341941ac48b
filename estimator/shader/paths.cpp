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

    [[nodiscard]] double trips(BlockId header) const {
        return way_ == Way::shortest ? control_.fewest_trips[header] : control_.trips[header];
    }

    /// The sides of `block` that lead on to the end, best first. `rest` starts at block `first`.
    [[nodiscard]] std::array<BlockId, 2> ways_on(BlockId block, BlockId first, const std::vector<double>& rest) const {
        std::array<BlockId, 2> ways{none, none};
        std::size_t count = 0;
        for (const BlockId next : program_.graph.blocks[block].next()) {
            const bool ruled_out =
                follow_given_ && control_.only_way[block] != none && control_.only_way[block] != next;
            if (!ruled_out && next > block && next - first < rest.size() && rest[next - first] != no_way)
                ways.at(count++) = next;
        }
        if (count == 2 && (rest[ways[0] - first] < rest[ways[1] - first]) != (way_ == Way::shortest))
            std::swap(ways[0], ways[1]);
        return ways;
    }

    /// For each block from `first` to `last`, the cost from its start to the end of `last`.
    [[nodiscard]] std::vector<double> costs_to(BlockId first, BlockId last) const {
        std::vector<double> rest(last + 1 - first, no_way);
        rest.back() = cost_[last];
        for (BlockId block = last; block-- > first;)
            if (const BlockId next = ways_on(block, first, rest)[0]; next != none)
                rest[block - first] = cost_[block] + rest[next - first];
        return rest;
    }

    std::vector<double> trace(BlockId first, BlockId last) {
        follow_given_ = true;
        std::vector<double> rest = costs_to(first, last);
        if (rest[0] == no_way) {
            // Given uniforms can leave a loop no way round, and then it makes no trips; or no way out.
            if (last != flow_.size() - 1) return std::vector<double>(rest.size());
            follow_given_ = false;
            rest = costs_to(first, last);
        }
        if (way_ != Way::expected) return spread(first, rest, way_ == Way::warp);
        std::vector<double> agreed = spread(first, rest, false);
        const std::vector<double> parted = spread(first, rest, true);
        for (std::size_t i = 0; i < agreed.size(); ++i) agreed[i] += parted_share * (parted[i] - agreed[i]);
        return agreed;
    }

    [[nodiscard]] std::vector<double> spread(BlockId first, const std::vector<double>& rest, bool warp_parts) const {
        std::vector<double> shares(rest.size());
        shares[0] = 1;
        for (BlockId block = first; block - first < shares.size(); ++block) {
            // Threads that parted are one warp again here, so a block runs no more often than its dominator.
            double& share = shares[block - first];
            if (block > first && share > 0) share = std::min(share, shares[flow_[block].dominator - first]);
            const auto [best, other] = ways_on(block, first, rest);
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
    bool follow_given_ = true;
};

}  // namespace

std::vector<double> block_frequencies(const Program& program, const Control& control, Way way,
                                      std::span<const double> cost) {
    if (program.flow.size() == 1) return {1};
    return Tracer(program, control, way, cost).run();
}

}  // namespace drawcost::shader
