#pragma once

// The library's front door for advice on a frame, which frame_files.h loads.

#include "base/process/progress.h"
#include "estimator/advice/advice.h"
#include "estimator/estimate/frame/estimate_frame.h"

namespace drawcost::inline estimates {

class CapturedFrames;

/// Tries each fix on a copy of the frame, and estimates it again. `costs` are its estimates on `targets` as it is.
/// Reads and changes no file. Throws as estimate_frame does.
[[nodiscard]] std::vector<FrameAdvice> advise_frame(const Frame& frame, std::span<const FrameTarget> targets,
                                                    std::span<const FrameCost> costs,
                                                    std::span<const FrameVariant> variants = {},
                                                    const Progress& progress = {});
/// Likewise, for the worst of the frames.
[[nodiscard]] FrameAdvice advise_frame(const CapturedFrames& frames, const FrameTarget& target, const FrameCost& cost,
                                       const Progress& progress = {});

}  // namespace drawcost::inline estimates
