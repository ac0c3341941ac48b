#pragma once

#include <span>
#include <vector>

#include "estimator/frame/frame_cost.h"
#include "estimator/frame/machine.h"
#include "estimator/frame/plan.h"

namespace drawcost {

/// What stays the same between the views of a frame on one device.
struct Pricing {
    const FramePlan& plan;
    std::span<const ProgramCost> programs;  ///< On the device's GPU.
    Machine machine;
    Correction correction;
};

/// Arithmetic on the counts of one view. `passes`, when given, gets each pass and draw, with only the counters of
/// their Cost filled in.
[[nodiscard]] Counters price_frame(const Pricing& pricing, const FrameCounts& counts,
                                   std::vector<PassCost>* passes = nullptr);

/// How long the two queues take together.
[[nodiscard]] Cycles clocks_of(const Counters& counters, const Pricing& pricing);

}  // namespace drawcost
