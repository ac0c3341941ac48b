#pragma once

#include "estimator/asset/frame/frame_description.h"
#include "estimator/estimate/frame/estimate_frame.h"

namespace drawcost::inline estimates {

/// `usual` under what the frame itself sets, and calibrated by its measurements on that device. Throws as
/// estimate_frame does, since a measurement may need an estimate of its own.
[[nodiscard]] FrameTarget resolve_target(const FrameDescription& frame, const FrameTarget& usual);

}  // namespace drawcost::inline estimates
