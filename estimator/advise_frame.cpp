#include "estimator/advise_frame.h"

#include "estimator/advice/weigh_fixes.h"
#include "estimator/frame/compose/record_commands.h"
#include "estimator/frame/compose/views.h"
#include "estimator/frame_programs.h"
#include "estimator/texture_files.h"
#include "models/device.h"

namespace drawcost {
namespace {

bool is_opaque(const Image& image) {
    if (!image.info.has_alpha) return true;
    const std::optional<Pixels> pixels = read_pixels(image.data);
    return pixels && examine_pixels(*pixels).alpha == AlphaContent::opaque;
}

FrameAdvice advise_for(const Frame& frame, const FrameTarget& target, std::span<const FrameVariant> variants) {
    const advice::Estimator estimate = [&target](const Frame& changed) {
        return std::move(estimate_frame(changed, {&target, 1}).front());
    };
    const FrameCost cost = estimate(frame);
    const FramePlan plan = plan_frame(frame);
    const auto commands = record_commands(
        plan, last_stage_traits(price_programs(plan.programs, {&target.device->gpu, 1}).front()), cost.resolution);

    std::vector<FrameCost> views;
    Frame one_view = frame;
    one_view.orbit.reset();
    for (const Camera& view : frame_views(plan, aspect_of(cost.resolution))) {
        one_view.cameras = {view};
        views.push_back(cost.views.size() == 1 ? cost : estimate(one_view));
    }
    return advice::weigh_fixes({frame, plan, *commands, cost, views, variants, is_opaque}, estimate);
}

}  // namespace

std::vector<FrameAdvice> advise_frame(const Frame& frame, std::span<const FrameTarget> targets,
                                      std::span<const FrameVariant> variants) {
    std::vector<FrameAdvice> advice;
    advice.reserve(targets.size());
    for (const FrameTarget& target : targets) advice.push_back(advise_for(frame, target, variants));
    return advice;
}

}  // namespace drawcost
