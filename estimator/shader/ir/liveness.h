#pragma once

#include <functional>
#include <vector>

#include "estimator/shader/ir/flow.h"

namespace drawcost::ir {

struct Liveness {
    Flags nodes;
    Flags branches;  ///< By block: whether anything live depends on which way it goes.
};

using RootTest = std::function<bool(const Node&)>;

/// What the effects that pass `is_root` need. A store to the stack is live when its variable is read.
[[nodiscard]] Liveness find_live(const Graph& graph, const Declarations& declarations, const Flow& flow,
                                 const RootTest& is_root, bool keep_branches = false);

}  // namespace drawcost::ir
