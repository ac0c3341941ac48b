#pragma once

#include "estimator/advice/fix.h"

namespace drawcost::advice {

/// Names the engine's own setting in each fix, and leaves out those that only its source code could make.
void put_in_engine_terms(Engine engine, Fixes& fixes);

}  // namespace drawcost::advice
