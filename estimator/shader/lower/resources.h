#pragma once

#include <vector>

#include "estimator/shader/lower/context.h"

namespace drawcost::lower {

/// Where a variable's storage class and type put it. Variables that may live in registers get `stack`.
[[nodiscard]] ir::Space space_of(spv::StorageClass storage, const Context& context, const TypeInfo& type);

/// The resource for a variable, or for one member of an interface block.
[[nodiscard]] ir::Resource describe_resource(const Context& context, ir::Space space, const TypeInfo& type,
                                             const Decorations& decorations);

}  // namespace drawcost::lower
