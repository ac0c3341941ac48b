#pragma once

#include <string>

#include "estimator/shader/ir/graph.h"

namespace drawcost::ir {

/// The blocks that can be reached, as text for people. With `live`, only those nodes.
[[nodiscard]] std::string print(const Graph& graph, const Declarations& declarations, const Flags* live = nullptr);

}  // namespace drawcost::ir
