#pragma once

#include "estimator/advice/advice.h"
#include "tools/report/terminal.h"

namespace drawcost {

void print_advice(const Terminal& out, const FrameAdvice& advice);

}  // namespace drawcost
