#include "estimator/shader/ir/flow.h"

#include <cassert>
#include <utility>

namespace drawcost::ir {

Flow::Flow(std::span<const Block> blocks) : facts_(blocks.size()) {
    assert(!blocks.empty());
    facts_[0].reachable = true;
    for (BlockId block = 0; block < size(); ++block) {
        if (block > 0) dominators_.add(facts_[block].reachable ? facts_[block].dominator : 0);
        if (!facts_[block].reachable) continue;
        for (const BlockId next : blocks[block].next()) {
            Facts& target = facts_[next];
            target.reachable = true;
            target.predecessors.push_back(block);
            if (next <= block)
                target.latch = block;
            else
                target.dominator = target.dominator == none ? block : common_dominator(target.dominator, block);
        }
    }
    if (size() == 1) return;
    find_loops();
    find_post_dominators(blocks);
}

void Flow::find_loops() {
    // Outer loops come first, so that inner ones overwrite them.
    for (BlockId header = 0; header < size(); ++header) {
        if (!is_header(header)) continue;
        facts_[header].outer_loop = std::exchange(facts_[header].loop, header);
        const int depth = ++facts_[header].loop_depth;
        for (std::vector<BlockId> work{facts_[header].latch}; !work.empty();) {
            Facts& member = facts_[work.back()];
            work.pop_back();
            if (std::exchange(member.loop, header) == header) continue;
            member.loop_depth = depth;
            work.insert(work.end(), member.predecessors.begin(), member.predecessors.end());
        }
    }
}

// Cooper, Harvey and Kennedy's iteration, on the reversed edges.
void Flow::find_post_dominators(std::span<const Block> blocks) {
    const BlockId exit = size() - 1;
    std::vector<BlockId> order;
    order.reserve(size());
    std::vector<std::uint32_t> finished(size(), none);
    finished[exit] = 0;
    for (std::vector<std::pair<BlockId, std::size_t>> stack{{exit, 0}}; !stack.empty();) {
        const auto [block, visited] = stack.back();
        if (visited == facts_[block].predecessors.size()) {
            finished[block] = static_cast<std::uint32_t>(order.size());
            order.push_back(block);
            stack.pop_back();
            continue;
        }
        const BlockId before = facts_[block].predecessors[stack.back().second++];
        if (finished[before] != none) continue;
        finished[before] = 0;
        stack.emplace_back(before, 0);
    }
    const auto meet = [&](BlockId a, BlockId b) {
        while (a != b) {
            BlockId& further = finished[a] < finished[b] ? a : b;
            further = facts_[further].post_dominator;
        }
        return a;
    };
    for (bool changed = true; std::exchange(changed, false);) {
        for (auto block = order.rbegin() + 1; block != order.rend(); ++block) {
            BlockId common = none;
            for (const BlockId next : blocks[*block].next())
                if (next == exit || facts_[next].post_dominator != none)
                    common = common == none ? next : meet(common, next);
            changed |= std::exchange(facts_[*block].post_dominator, common) != common;
        }
    }
}

}  // namespace drawcost::ir
