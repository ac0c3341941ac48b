#include "estimator/estimate/frame/estimate_frame.h"

#include <fmt/core.h>

#include "base/process/parallel.h"
#include "estimator/advice/texture_memory.h"
#include "estimator/estimate/frame/assess_views.h"
#include "estimator/estimate/frame/frame_programs.h"
#include "estimator/frame/compose/record_commands.h"
#include "estimator/frame/compose/submission.h"
#include "estimator/frame/compose/views.h"
#include "estimator/frame/count/count_frame.h"

namespace drawcost::inline estimates {
namespace {

/// Whether a view leaves cores idle between its short passes, and needs so little memory that several may be held.
bool is_small(const FrameCounts& counts) {
    std::uint64_t triangles = 0;
    std::uint64_t draws = 0;
    for (const PassCounts& pass : counts.passes) {
        if (pass.size.pixels() * pass.samples > 1U << 24U) return false;
        draws += pass.draws.size();
        for (const DrawCounts& draw : pass.draws) triangles += draw.triangles;
    }
    return triangles <= 500'000 && draws <= 5000;
}

bool shows_a_scene(const PassCost& pass) {
    return pass.kind != PassKind::shadow && std::ranges::any_of(pass.draws, [](const DrawCost& draw) {
               return draw.kind == DrawKind::scene && draw.cost.counters.primitives.visible > 0;
           });
}

void note_what_is_in_view(const Frame& frame, FrameCost& cost) {
    if (!frame.scenes.empty() && std::ranges::none_of(cost.passes, shows_a_scene))
        cost.assumptions.push_back({"empty-view", "nothing of the scene is in view", {frame.file}});
    if (cost.objects_outside > 0 && frame.engine == Engine::none)
        cost.assumptions.push_back({"no-object-culling",
                                    fmt::format("objects outside the view are still submitted ({}); set "
                                                "'cull_objects' in a frame file, or use --preset",
                                                with_commas(cost.objects_outside)),
                                    {frame.file}});
}

/// A ViewCounter.
void count_views(const FramePlan& plan, std::span<const CountSetup> setups, const CountsEdit& edit,
                 const ViewUse& use) {
    const CountSetup& setup = setups.front();
    const std::shared_ptr<const CommandBuffer> commands = record_commands(plan, setup.traits, setup.resolution);
    const std::vector<Camera> views = frame_views(plan, aspect_of(setup.resolution));
    std::vector<CountOptions> options(setups.size());
    std::ranges::transform(setups, options.begin(), &CountSetup::options);
    constexpr std::size_t small_views_at_once = 16;
    std::size_t at_once = 1;
    for (std::span rest = views; !rest.empty();) {
        std::vector<SharedCounts> counts(std::min(at_once, rest.size()));
        std::vector<std::optional<DrawList>> lists(counts.size());
        parallel_for_inputs(counts.size(), [&](std::size_t i) {
            counts[i] = count_frame_for_each(lists[i].emplace(submit_view(plan, commands, rest[i])), options);
        });
        for (std::size_t i = 0; i < counts.size(); ++i) {
            const std::uint64_t unculled = unculled_instances(*lists[i]);
            for (std::shared_ptr<const FrameCounts>& shared : counts[i]) {
                if (unculled == 0 && !edit) break;
                auto own = std::make_shared<FrameCounts>(*shared);
                // Only the sum over the passes is reported.
                if (!own->passes.empty()) own->passes.front().objects_outside += unculled;
                if (edit) edit(views.size() - rest.size() + i, *lists[i], *own);
                shared = std::move(own);
            }
            use(rest[i].name, *lists[i], counts[i]);
        }
        rest = rest.subspan(counts.size());
        const bool are_small =
            std::ranges::all_of(counts, [](const SharedCounts& view) { return is_small(*view.front()); });
        at_once = are_small ? small_views_at_once : 1;
    }
}

}  // namespace

std::vector<FrameCost> estimate_frame(const Frame& frame, std::span<const FrameTarget> targets, const Trial& trial) {
    if (targets.empty()) return {};
    const FramePlan plan = plan_frame(frame, trial.earlier);
    const std::vector<const Gpu*> gpus = gpus_of(targets);
    std::vector<FrameCost> costs = assess_views(
        targets, trial.pricer ? trial.pricer->price(plan.programs, gpus) : price_programs(plan.programs, gpus),
        [&](std::span<const CountSetup> setups, const ViewUse& use) { count_views(plan, setups, trial.edit, use); });
    for (FrameCost& cost : costs) {
        judge_textures(held_textures(frame), cost);
        note_what_is_in_view(frame, cost);
    }
    return costs;
}

}  // namespace drawcost::inline estimates
