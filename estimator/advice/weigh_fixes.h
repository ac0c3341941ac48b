#pragma once

#include "estimator/advice/fix.h"

namespace drawcost::advice {

/// Estimates a frame on the survey's device. It is called from several threads at once.
using Estimator = std::function<FrameCost(const Frame&, Resolution)>;

/// Proposes fixes, prices them alone and together, and chooses among them.
[[nodiscard]] FrameAdvice weigh_fixes(const Survey& survey, const Estimator& estimate);

}  // namespace drawcost::advice
