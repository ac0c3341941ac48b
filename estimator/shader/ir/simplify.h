#pragma once

#include <array>

#include "estimator/shader/ir/builder.h"

namespace drawcost::ir {

/// A cheaper node with the value of this arithmetic operation, or `none`. Like drivers, it assumes that floats are
/// finite, and it reorders them unless they are `precise`.
[[nodiscard]] NodeId simplify(Builder& builder, Op op, Type type, const std::array<NodeId, 3>& operands);

}  // namespace drawcost::ir
