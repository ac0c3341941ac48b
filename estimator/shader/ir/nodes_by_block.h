#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "estimator/shader/ir/graph.h"

namespace drawcost::ir {

/// Some nodes of each block, in their order.
class NodesByBlock {
public:
    /// `block_of(id)` is `none` for a node to leave out.
    template <class BlockOf>
    NodesByBlock(NodeId nodes, BlockId blocks, BlockOf block_of) : starts_(blocks + 2) {
        for (NodeId id = 0; id < nodes; ++id)
            if (const BlockId block = block_of(id); block != none) ++starts_[block + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        ids_.resize(starts_.back());
        for (NodeId id = 0; id < nodes; ++id)
            if (const BlockId block = block_of(id); block != none) ids_[starts_[block + 1]++] = id;
    }

    [[nodiscard]] std::span<const NodeId> all() const { return ids_; }
    [[nodiscard]] std::span<const NodeId> operator[](BlockId block) const {
        return all().subspan(starts_[block], starts_[block + 1] - starts_[block]);
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<NodeId> ids_;
};

}  // namespace drawcost::ir
