#pragma once

#include "estimator/advice/advice.h"
#include "tools/report/output/terminal.h"

namespace drawcost::inline writers {

void print_advice(const Terminal& out, const FrameAdvice& advice);

}  // namespace drawcost::inline writers
