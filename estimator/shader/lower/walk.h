#pragma once

#include "estimator/shader/lower/variables.h"

namespace drawcost::lower {

/// Follows every path through `function`, inlining calls and unrolling loops, and ends the graph with its outputs.
void walk_entry_point(Context& context, Variables& variables, Id function);

}  // namespace drawcost::lower
