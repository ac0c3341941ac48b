#pragma once

// From draw lists to a cost on each target, for described frames and captured ones alike.

#include <functional>

#include "estimator/estimate/frame/estimate_frame.h"
#include "estimator/frame/count/counts.h"
#include "estimator/frame/draw_list/draw_list.h"
#include "estimator/frame/price/program_cost.h"

namespace drawcost::inline estimates {

/// All that a device's draw lists and their counts depend on. Devices that agree on it share them.
struct CountSetup {
    Resolution resolution;
    CountOptions options;
    std::vector<ShaderTraits> traits;

    [[nodiscard]] bool has_list_of(const CountSetup& other) const;
    bool operator==(const CountSetup& other) const { return options == other.options && has_list_of(other); }
};

/// `programs` has the frame's programs as priced on the target's GPU.
[[nodiscard]] CountSetup count_setup(const FrameTarget& target, std::span<const ProgramCost> programs);

using SharedCounts = std::vector<std::shared_ptr<const FrameCounts>>;
using ViewUse = std::function<void(const std::string& name, const DrawList&, const SharedCounts&)>;
/// Makes each view of a frame, counts it for each of the setups, and gives them to `use` in order. The setups differ
/// only in their options, so one draw list serves them all. Calls may be concurrent.
using ViewCounter = std::function<void(std::span<const CountSetup>, const ViewUse& use)>;

[[nodiscard]] std::vector<const Gpu*> gpus_of(std::span<const FrameTarget> targets);

/// One cost for each target, whose entry in `programs` has the frame's programs as priced on its GPU.
[[nodiscard]] std::vector<FrameCost> assess_views(std::span<const FrameTarget> targets,
                                                  std::span<const std::vector<ProgramCost>> programs,
                                                  const ViewCounter& count_views);

}  // namespace drawcost::inline estimates
