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

/// May change the counts of each view before they are priced. Calls come in order.
using CountsEdit = std::function<void(std::size_t view, const DrawList&, FrameCounts&)>;

/// One cost for each target, in order, and the same as if it were the only one. Reads no file. Throws InputError for a
/// shader that cannot be priced, and for a frame past a stated limit. Shaders that `earlier` has readied to run
/// are taken from it.
[[nodiscard]] std::vector<FrameCost> estimate_frame(const Frame& frame, std::span<const FrameTarget> targets,
                                                    const FramePlan* earlier = nullptr, const CountsEdit& edit = {});

}  // namespace drawcost::inline estimates
