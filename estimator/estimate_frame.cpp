#include "estimator/estimate_frame.h"

#include <fmt/core.h>

#include "estimator/frame/assess.h"
#include "estimator/frame/calibration.h"
#include "estimator/frame/count_frame.h"
#include "estimator/frame/views.h"
#include "estimator/frame_programs.h"
#include "estimator/platform/equal_groups.h"
#include "estimator/platform/parallel.h"
#include "models/base/names.h"

namespace drawcost {
namespace {

FrameBudget budget_for(const Frame& frame, const FrameTarget& target) {
    return {frame.fps.value_or(target.budget.fps), frame.clock_share.value_or(target.budget.clock_share),
            frame.bandwidth_budget.value_or(target.budget.bandwidth)};
}

FrameFigures estimate_for(const Measurement& measurement, const FrameTarget& target) {
    if (measurement.estimated) return *measurement.estimated;
    const Cost cost = estimate_frame(*measurement.frame, {&target, 1}).front().cost;
    return {cost.clocks.value, cost.counters.read.total().real(), cost.counters.written.total().real()};
}

std::optional<Calibration> calibration_for(const Frame& frame, const FrameTarget& target) {
    std::vector<Calibration::Check> checks;
    for (const Measurement& measurement : frame.measurements)
        if (lower_case(measurement.device) == target.device->name)
            checks.push_back({measurement.name, measurement.estimated.has_value(), measurement.measured,
                              estimate_for(measurement, target)});
    if (checks.empty()) return std::nullopt;
    return calibrate(std::move(checks));
}

/// Estimated afresh, a frame that was edited after it was profiled would have the edit taken for our error.
void ask_to_record(FrameCost& cost) {
    if (!cost.calibration) return;
    for (const Calibration::Check& check : cost.calibration->checks) {
        if (check.recorded) continue;
        const auto megabytes = [](const std::optional<double>& bytes) {
            return std::max(bytes.value_or(0) / 1e6, 0.001);
        };
        cost.assumptions.push_back(
            {"unrecorded-estimate",
             fmt::format("'{}' was profiled on the frame as it is now. Before you change the frame, add: estimated = "
                         "{{ clocks = {:.0f}, read_mb = {:.3f}, write_mb = {:.3f} }}",
                         check.name, check.estimated.clocks.value_or(0), megabytes(check.estimated.read_bytes),
                         megabytes(check.estimated.written_bytes)),
             {cost.file}});
    }
}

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

/// Gives `use` the counts of each view, in order.
void count_views(const FramePlan& plan, const CountOptions& options, const auto& use) {
    const std::vector<Camera> views = frame_views(plan, aspect_of(options.resolution));
    constexpr std::size_t small_views_at_once = 16;
    std::size_t at_once = 1;
    for (std::span rest = views; !rest.empty();) {
        std::vector<FrameCounts> counts(std::min(at_once, rest.size()));
        parallel_for_inputs(counts.size(), [&](std::size_t i) { counts[i] = count_frame(plan, rest[i], options); });
        for (std::size_t i = 0; i < counts.size(); ++i) use(rest[i], counts[i]);
        rest = rest.subspan(counts.size());
        at_once = std::ranges::all_of(counts, is_small) ? small_views_at_once : 1;
    }
}

/// Fills in the costs of the targets in `group`, whose GPUs agree on what the plan's shaders do.
void estimate_group(const FramePlan& plan, std::span<const FrameTarget> targets, std::span<const std::size_t> group,
                    std::span<const std::vector<ProgramCost>> programs, std::span<FrameCost> costs) {
    const Frame& frame = *plan.frame;
    std::vector<std::optional<Calibration>> calibrations;
    std::vector<CountOptions> options;
    std::vector<Assessment> assessments;
    for (const std::size_t i : group) {
        const Device& device = *targets[i].device;
        const Pipeline& pipeline = device.gpu->pipeline;
        const Correction correction =
            calibrations.emplace_back(calibration_for(frame, targets[i])).value_or(Calibration{}).correction;
        options.push_back(
            count_options(pipeline, frame.resolution.value_or(targets[i].resolution.value_or(device.screen))));
        assessments.emplace_back(Pricing{plan, programs[i], {device, pipeline.guesses(Outlook::likely)}, correction},
                                 budget_for(frame, targets[i]));
    }

    // Devices with the same options share each view's counts.
    const auto count_alike = [&](std::size_t a, std::size_t b) { return options[a] == options[b]; };
    for (const std::vector<std::size_t>& sharers : equal_groups(options.size(), count_alike)) {
        count_views(plan, options[sharers.front()], [&](const Camera& view, const FrameCounts& counts) {
            for (const std::size_t i : sharers) assessments[i].add_view(view.name, counts);
        });
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
        FrameCost& cost = costs[group[i]] = assessments[i].finish();
        cost.calibration = calibrations[i];
        ask_to_record(cost);
    }
}

}  // namespace

std::vector<FrameCost> estimate_frame(const Frame& frame, std::span<const FrameTarget> targets) {
    if (targets.empty()) return {};
    FramePlan plan = plan_frame(frame);
    std::vector<const Gpu*> gpus;
    gpus.reserve(targets.size());
    for (const FrameTarget& target : targets) gpus.push_back(target.device->gpu);
    const std::vector<std::vector<ProgramCost>> programs = price_programs(plan.programs, gpus);

    std::vector<FrameCost> costs(targets.size());
    const auto alike = [&](std::size_t a, std::size_t b) { return teach_the_same(programs[a], programs[b]); };
    for (const std::vector<std::size_t>& group : equal_groups(targets.size(), alike)) {
        if (group.front() > 0) plan = plan_frame(frame);
        learn_shaders(plan, programs[group.front()]);
        estimate_group(plan, targets, group, programs, costs);
    }
    return costs;
}

}  // namespace drawcost
