#include "estimator/estimate/frame/frame_targets.h"

#include "base/text/names.h"
#include "estimator/frame/price/calibration.h"
#include "models/catalog/device.h"

namespace drawcost::inline estimates {
namespace {

FrameTarget with_settings(const TargetSettings& settings, const FrameTarget& usual) {
    return {usual.device,
            settings.resolution ? settings.resolution : usual.resolution,
            {settings.fps.value_or(usual.budget.fps), settings.clock_share.value_or(usual.budget.clock_share),
             settings.bandwidth.value_or(usual.budget.bandwidth), usual.budget.texture_memory}};
}

FrameFigures estimate_for(const Measurement& measurement, const FrameTarget& usual,
                          const CaptureEstimator& estimate_capture) {
    if (measurement.estimated) return *measurement.estimated;
    const FrameTarget target = with_settings(measurement.targets, usual);
    const Cost cost = measurement.content ? estimate_frame(*measurement.content, {&target, 1}).front().cost
                                          : estimate_capture(measurement.capture, target).cost;
    return {cost.clocks.value, cost.counters.read.total().real(), cost.counters.written.total().real()};
}

}  // namespace

FrameTarget resolve_target(const FrameDescription& frame, const FrameTarget& usual,
                           const CaptureEstimator& estimate_capture) {
    std::vector<Calibration::Check> checks;
    for (const Measurement& measurement : frame.calibration)
        if (lower_case(measurement.device) == usual.device->name)
            checks.push_back({measurement.name, measurement.estimated.has_value(), measurement.measured,
                              estimate_for(measurement, usual, estimate_capture)});
    FrameTarget target = with_settings(frame.targets, usual);
    if (const Resolution size = target.resolution.value_or(usual.device->screen);
        frame.targets.is_portrait && !frame.targets.resolution && size.width > size.height)
        target.resolution = {size.height, size.width};
    if (!checks.empty()) target.calibration = calibrate(std::move(checks));
    return target;
}

}  // namespace drawcost::inline estimates
