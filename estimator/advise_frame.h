#pragma once

// The library's front door for advice on a frame, which frame_files.h loads.

#include "estimator/advice/advice.h"
#include "estimator/estimate_frame.h"

namespace drawcost {

/// Tries each fix on a copy of the frame, and estimates it again. One result for each target, in order. Reads and
/// changes no file. Throws as estimate_frame does.
[[nodiscard]] std::vector<FrameAdvice> advise_frame(const Frame& frame, std::span<const FrameTarget> targets,
                                                    std::span<const FrameVariant> variants = {});

}  // namespace drawcost
