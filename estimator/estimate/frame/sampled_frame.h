#pragma once

#include <optional>
#include <vector>

#include "estimator/estimate/frame/estimate_frame.h"
#include "estimator/frame/compose/plan.h"
#include "estimator/frame/count/sampled_counts.h"

namespace drawcost::inline estimates {

/// A frame to try fixes on, in which huge meshes are replaced by samples, so that each trial is quick.
class SampledFrame {
public:
    /// Nothing is sampled for a target that is `exact`. The arguments must outlive it.
    SampledFrame(const FramePlan& plan, const FrameTarget& target, Resolution resolution);
    SampledFrame(const SampledFrame&) = delete;
    SampledFrame& operator=(const SampledFrame&) = delete;
    ~SampledFrame() = default;

    [[nodiscard]] const FramePlan& plan() const { return frame_ ? plan_ : whole_; }
    [[nodiscard]] const Frame& frame() const { return *plan().frame; }
    [[nodiscard]] bool has_samples() const { return frame_.has_value(); }
    /// If it has samples: what the whole frame would cost with the same changes.
    [[nodiscard]] FrameCost estimate(const Frame& changed, Resolution resolution) const;

private:
    [[nodiscard]] FrameCost estimate(const Frame& frame, Resolution resolution, const CountsEdit& edit) const;

    const FramePlan& whole_;
    const FrameTarget& target_;
    std::optional<Frame> frame_;
    FramePlan plan_;
    std::vector<SampledView> views_;
};

}  // namespace drawcost::inline estimates
