#include "estimator/estimate/frame/advise_frame.h"

#include <mutex>

#include "estimator/advice/texture_memory.h"
#include "estimator/advice/weigh_fixes.h"
#include "estimator/estimate/art/texture_files.h"
#include "estimator/estimate/frame/assess_views.h"
#include "estimator/estimate/frame/captured_frames.h"
#include "estimator/estimate/frame/frame_programs.h"
#include "estimator/estimate/frame/sampled_frame.h"
#include "estimator/frame/compose/record_commands.h"
#include "estimator/frame/compose/views.h"
#include "estimator/frame/count/count_frame.h"
#include "models/catalog/device.h"

namespace drawcost::inline estimates {
namespace {

bool is_opaque(const Image& image) {
    if (!image.info.has_alpha) return true;
    const std::optional<Pixels> pixels = read_pixels(image.data);
    return pixels && examine_pixels(*pixels).alpha == AlphaContent::opaque;
}

using Chosen = std::span<const advice::Fix* const>;

/// With the edits of those fixes that change its counts, or else of those that do not.
DrawList edited(const DrawList& list, Chosen fixes, bool recounts) {
    auto commands = std::make_shared<CommandBuffer>(*list.commands());
    for (const advice::Fix* fix : fixes)
        if (fix->edit.apply && fix->edit.recounts == recounts) fix->edit.apply(*commands);
    std::vector<std::vector<InstanceBuffer>> instances;
    instances.reserve(commands->passes.size());
    for (std::size_t pass = 0; pass < commands->passes.size(); ++pass)
        instances.emplace_back(list.instances(pass).begin(), list.instances(pass).end());
    return {std::move(commands), std::move(instances)};
}

/// Estimates one captured frame with fixes made, and counts it only for each new set of those that change its counts.
class CaptureTrials {
public:
    CaptureTrials(const CapturedFrames& frames, std::size_t frame, const FrameTarget& target)
        : frames_(frames), frame_(frame), target_(target) {}

    FrameCost estimate(Chosen fixes, Resolution resolution) {
        FrameTarget target = target_;
        target.resolution = resolution;
        const CapturedFrames::PricedList unchanged = frames_.priced_list(frame_, *target.device, resolution);
        const DrawList counted = edited(unchanged.list, fixes, true);
        const DrawList list = edited(counted, fixes, false);
        std::vector<StageShaders> programs(unchanged.programs.size());
        const auto is_priced = [](const ShaderCost& stage) { return !stage.parts.empty(); };
        for (std::size_t i = 0; i < programs.size(); ++i)
            if (std::ranges::any_of(unchanged.programs[i], is_priced))
                programs[i] = list.commands()->programs[i].stages;
        FrameCost cost = std::move(assess_views({&target, 1}, frames_.price(programs, {&target.device->gpu, 1}),
                                                [&](std::span<const CountSetup> setups, const ViewUse& use) {
                                                    use("", list, {counts_of(counted, fixes, setups.front())});
                                                })
                                       .front());
        judge_textures(held_textures(*list.commands()), cost);
        return cost;
    }

private:
    using Key = std::pair<Resolution, std::vector<const advice::Fix*>>;

    std::shared_ptr<const FrameCounts> counts_of(const DrawList& list, Chosen fixes, const CountSetup& setup) {
        Key key{setup.resolution, {}};
        std::ranges::copy_if(fixes, std::back_inserter(key.second), [](const auto* fix) { return fix->edit.recounts; });
        std::unique_lock lock(mutex_);
        if (const auto known = counts_.find(key); known != counts_.end()) return known->second;
        lock.unlock();
        auto counts = std::make_shared<const FrameCounts>(count_frame(list, setup.options));
        lock.lock();
        return counts_.try_emplace(std::move(key), std::move(counts)).first->second;
    }

    const CapturedFrames& frames_;
    std::size_t frame_;
    const FrameTarget& target_;
    std::mutex mutex_;
    std::map<Key, std::shared_ptr<const FrameCounts>> counts_;
};

Frame with_fixes(Frame frame, Chosen fixes) {
    for (const advice::Fix* fix : fixes)
        if (fix->apply) fix->apply(frame);
    return frame;
}

/// Devices are mostly offered the same fixes, so each trial serves all the later ones that draw at the same size.
class SharedTrials {
public:
    SharedTrials(const FramePlan& plan, std::span<const FrameTarget> targets, std::span<const FrameCost> costs)
        : plan_(plan), targets_(targets), costs_(costs) {}

    /// Without its passes.
    FrameCost estimate(std::size_t target, Chosen fixes, Resolution resolution) {
        std::string words = to_text(resolution);
        for (const advice::Fix* fix : fixes) words += fix->identity;
        std::unique_lock lock(mutex_);
        if (const auto known = known_.extract({target, words})) return std::move(known.mapped());
        lock.unlock();
        std::vector<std::size_t> served;
        std::vector<FrameTarget> resized;
        for (std::size_t other = target; other < targets_.size(); ++other) {
            if (costs_[other].resolution != costs_[target].resolution) continue;
            served.push_back(other);
            resized.emplace_back(targets_[other]).resolution = resolution;
        }
        std::vector<FrameCost> costs = estimate_frame(with_fixes(*plan_.frame, fixes), resized, {&plan_, &pricer_});
        for (FrameCost& cost : costs) cost.passes = std::vector<PassCost>();
        lock.lock();
        for (std::size_t i = 1; i < served.size(); ++i) known_.try_emplace({served[i], words}, std::move(costs[i]));
        return std::move(costs.front());
    }

    /// Each view, estimated alone.
    std::vector<FrameCost> views(std::size_t target) {
        if (costs_[target].views.size() == 1) return {costs_[target]};
        FrameTarget resized = targets_[target];
        resized.resolution = costs_[target].resolution;
        Frame one_view = *plan_.frame;
        one_view.orbit.reset();
        std::vector<FrameCost> views;
        for (const Camera& view : frame_views(plan_, aspect_of(*resized.resolution))) {
            one_view.cameras = {view};
            views.push_back(std::move(estimate_frame(one_view, {&resized, 1}, {&plan_, &pricer_}).front()));
        }
        return views;
    }

    std::shared_ptr<const CommandBuffer> commands(std::size_t target) {
        const auto programs = pricer_.price(plan_.programs, {&targets_[target].device->gpu, 1});
        return record_commands(plan_, last_stage_traits(programs.front()), costs_[target].resolution);
    }

private:
    const FramePlan& plan_;
    std::span<const FrameTarget> targets_;
    std::span<const FrameCost> costs_;
    ProgramPricer pricer_;
    std::mutex mutex_;
    std::map<std::pair<std::size_t, std::string>, FrameCost> known_;
};

}  // namespace

std::vector<FrameAdvice> advise_frame(const Frame& frame, std::span<const FrameTarget> targets,
                                      std::span<const FrameCost> costs, std::span<const FrameVariant> variants,
                                      const Progress& progress) {
    const FramePlan plan = plan_frame(frame);
    SharedTrials shared(plan, targets, costs);
    std::vector<FrameAdvice> all;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const auto commands = shared.commands(i);
        const std::vector<FrameCost> views = shared.views(i);
        const SampledFrame sampled(plan, targets[i], costs[i].resolution);
        const auto estimate = [&](Chosen fixes, Resolution resolution) {
            return sampled.has_samples() ? sampled.estimate(with_fixes(sampled.frame(), fixes), resolution)
                                         : shared.estimate(i, fixes, resolution);
        };
        FrameAdvice& advice =
            all.emplace_back(advice::weigh_fixes({*commands, costs[i], views, frame.unknown_texture.format,
                                                  &sampled.frame(), &sampled.plan(), variants, is_opaque},
                                                 estimate, progress));
        if (sampled.has_samples() && !advice.fixes.empty())
            advice.summary += " The fixes were tried on a sample of its largest meshes.";
    }
    return all;
}

FrameAdvice advise_frame(const CapturedFrames& frames, const FrameTarget& target, const FrameCost& cost,
                         const Progress& progress) {
    const DrawList list = frames.priced_list(cost.worst_view, *target.device, cost.resolution).list;
    CaptureTrials trials(frames, cost.worst_view, target);
    return advice::weigh_fixes(
        {*list.commands(), cost, {&cost, 1}, frames.color_format()},
        [&](Chosen fixes, Resolution resolution) { return trials.estimate(fixes, resolution); }, progress);
}

}  // namespace drawcost::inline estimates
