#pragma once

// What a tier means for a frame.

#include "estimator/estimate_frame.h"
#include "estimator/frame_files.h"
#include "rules/config.h"
#include "rules/target.h"

namespace drawcost {

/// `options` with the tier's settings added. Its own defines come last, and so win.
[[nodiscard]] FrameOptions frame_options(const Tier& tier, const Settings& settings, FrameOptions options = {});
[[nodiscard]] FrameTarget frame_target(const Target& target);

}  // namespace drawcost
