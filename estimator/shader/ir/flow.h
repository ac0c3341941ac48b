#pragma once

#include <absl/container/inlined_vector.h>

#include <span>
#include <vector>

#include "estimator/shader/ir/dominator_tree.h"
#include "estimator/shader/ir/graph.h"

namespace drawcost::ir {

/// The shape of a graph's control flow: predecessors, dominators and loops, for the blocks that can be reached.
class Flow {
public:
    explicit Flow(std::span<const Block> blocks);

    struct Facts {
        bool reachable = false;
        /// In order, so a loop header has its entry and then its latch.
        absl::InlinedVector<BlockId, 4> predecessors;
        BlockId dominator = none;
        BlockId post_dominator = none;
        BlockId loop = none;        ///< The header of the innermost loop that holds this block.
        BlockId latch = none;       ///< For a header, the block that jumps back to it.
        BlockId outer_loop = none;  ///< For a header, the loop around its own.
        int loop_depth = 0;
    };

    [[nodiscard]] const Facts& operator[](BlockId block) const { return facts_[block]; }
    [[nodiscard]] BlockId size() const { return static_cast<BlockId>(facts_.size()); }
    [[nodiscard]] bool is_header(BlockId block) const { return facts_[block].latch != none; }
    [[nodiscard]] bool in_loop(BlockId block, BlockId header) const {
        BlockId loop = facts_[block].loop;
        while (loop != none && loop != header) loop = facts_[loop].outer_loop;
        return loop == header;
    }
    [[nodiscard]] BlockId common_dominator(BlockId a, BlockId b) const { return dominators_.common(a, b); }

private:
    void find_loops();
    void find_post_dominators(std::span<const Block> blocks);

    std::vector<Facts> facts_;
    DominatorTree dominators_;
};

}  // namespace drawcost::ir
