#pragma once

#include "estimator/frame/price/frame_cost.h"
#include "models/catalog/device.h"

namespace drawcost::inline frame_model {

/// The operating point, power and heat of running this frame again and again at up to `fps`.
[[nodiscard]] PowerEstimate estimate_power(const Device& device, Cycles clocks, Bytes bytes, double fps);

}  // namespace drawcost::inline frame_model
