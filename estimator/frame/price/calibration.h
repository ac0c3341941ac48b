#pragma once

#include <vector>

#include "estimator/frame/price/frame_cost.h"

namespace drawcost::inline frame_model {

/// Each factor is the geometric mean of measured over estimated, and 1 for a figure that no check has. The checks come
/// with their names and both sets of figures.
[[nodiscard]] Calibration calibrate(std::vector<Calibration::Check> checks);

}  // namespace drawcost::inline frame_model
