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

/// Composes and counts each view, and gives `use` its name, draw list and counts, in order.
void count_views(const FramePlan& plan, const CountSetup& setup, const CountsEdit& edit, const ViewUse& use) {
    const std::shared_ptr<const CommandBuffer> commands = record_commands(plan, setup.traits, setup.resolution);
    const std::vector<Camera> views = frame_views(plan, aspect_of(setup.resolution));
    constexpr std::size_t small_views_at_once = 16;
    std::size_t at_once = 1;
    for (std::span rest = views; !rest.empty();) {
        std::vector<FrameCounts> counts(std::min(at_once, rest.size()));
        std::vector<std::optional<DrawList>> lists(counts.size());
        parallel_for_inputs(counts.size(), [&](std::size_t i) {
            counts[i] = count_frame(lists[i].emplace(submit_view(plan, commands, rest[i])), setup.options);
            // Only the sum over the passes is reported.
            if (!counts[i].passes.empty()) counts[i].passes.front().objects_outside += unculled_instances(*lists[i]);
        });
        for (std::size_t i = 0; i < counts.size(); ++i) {
            if (edit) edit(views.size() - rest.size() + i, *lists[i], counts[i]);
            use(rest[i].name, *lists[i], counts[i]);
        }
        rest = rest.subspan(counts.size());
        at_once = std::ranges::all_of(counts, is_small) ? small_views_at_once : 1;
    }
}

}  // namespace

std::vector<FrameCost> estimate_frame(const Frame& frame, std::span<const FrameTarget> targets,
                                      const FramePlan* earlier, const CountsEdit& edit) {
    if (targets.empty()) return {};
    const FramePlan plan = plan_frame(frame, earlier);
    std::vector<FrameCost> costs =
        assess_views(targets, price_programs(plan.programs, gpus_of(targets)),
                     [&](const CountSetup& setup, const ViewUse& use) { count_views(plan, setup, edit, use); });
    for (FrameCost& cost : costs) {
        judge_textures(held_textures(frame), cost);
        note_what_is_in_view(frame, cost);
    }
    return costs;
}

}  // namespace drawcost::inline estimates
