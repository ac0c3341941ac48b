#pragma once

// The library's front door for estimating a frame, which frame_files.h loads.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "estimator/asset/frame/frame.h"
#include "estimator/frame/price/frame_cost.h"

namespace drawcost::inline models {
struct Device;
struct Gpu;
}  // namespace drawcost::inline models

namespace drawcost::inline frame_model {
class DrawList;
struct FrameCounts;
struct FramePlan;
}  // namespace drawcost::inline frame_model

namespace drawcost::inline estimates {

/// A device to estimate for, and all that is asked of it.
struct FrameTarget {
    const Device* device = nullptr;
    std::optional<Resolution> resolution;  ///< Unset for the device's screen.
    FrameBudget budget;
    std::optional<Calibration> calibration;
    bool exact = false;  ///< Shaders run on every pixel, and not on a sample.
};

class ProgramPricer;

/// May change the counts of each view before they are priced. For one target, calls come in order.
using CountsEdit = std::function<void(std::size_t view, const DrawList&, FrameCounts&)>;

/// For one of many estimates of nearly the same frame.
struct Trial {
    const FramePlan* earlier = nullptr;  ///< Shaders that it has readied to run are taken from it.
    ProgramPricer* pricer = nullptr;
    CountsEdit edit;
};

/// One cost for each target, in order, and the same as if it were the only one. Reads no file. Throws InputError for a
/// shader that cannot be priced, and for a frame past a stated limit.
[[nodiscard]] std::vector<FrameCost> estimate_frame(const Frame& frame, std::span<const FrameTarget> targets,
                                                    const Trial& trial = {});

}  // namespace drawcost::inline estimates
