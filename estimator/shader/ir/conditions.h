#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "estimator/shader/ir/flow.h"

namespace drawcost::ir {

/// A boolean node, with the value that it has.
struct Condition {
    NodeId node = none;
    bool holds = true;
};

/// Conditions that all follow from `condition`: the operands of an `and`, whether or not it became a branch.
[[nodiscard]] std::vector<Condition> conjuncts_of(const Graph& graph, const Flow& flow, Condition condition);

/// For a block that is one side of a branch, what leads to it.
[[nodiscard]] std::optional<Condition> entry_condition(const Graph& graph, const Flow& flow, BlockId block);

/// The value that `phi` takes from the block `before`.
[[nodiscard]] inline NodeId incoming(const Graph& graph, NodeId phi, BlockId before) {
    return graph.blocks[before].arguments[graph[phi].imm];
}

/// The nodes for which `is_source` holds, and all that arithmetic and phis make of them.
[[nodiscard]] Flags computed_from(const Graph& graph, const Flow& flow, const std::function<bool(NodeId)>& is_source);

/// `root` and what arithmetic and phis make it from, in order. It stops at a few hundred nodes, and at those of the
/// blocks before `first_block`.
[[nodiscard]] std::vector<NodeId> backward_slice(const Graph& graph, const Flow& flow, NodeId root,
                                                 BlockId first_block = 0);

}  // namespace drawcost::ir
