#pragma once

#include <optional>
#include <string>

#include "estimator/shader/ir/graph.h"

namespace drawcost::ir {

/// What a graph must be, after the stage that made it.
enum class Form : std::uint8_t {
    lowered,    ///< All that `Graph` and `Block` promise.
    flattened,  ///< And all that `flatten` does.
};

/// The first rule that `graph` breaks, if any. It is safe on any graph.
[[nodiscard]] std::optional<std::string> validate(const Graph& graph, const Declarations& declarations, Form form);

}  // namespace drawcost::ir
