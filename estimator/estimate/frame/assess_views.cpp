#include "estimator/estimate/frame/assess_views.h"

#include <fmt/core.h>

#include "base/equal_groups.h"
#include "base/process/parallel.h"
#include "estimator/estimate/frame/frame_programs.h"
#include "estimator/frame/compose/record_commands.h"
#include "estimator/frame/count/count_frame.h"
#include "estimator/frame/price/assess.h"

namespace drawcost::inline estimates {
namespace {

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

}  // namespace

bool CountSetup::has_list_of(const CountSetup& other) const {
    return resolution == other.resolution && std::ranges::equal(traits, other.traits, records_the_same);
}

CountSetup count_setup(const FrameTarget& target, std::span<const ProgramCost> programs) {
    CountSetup setup{target.resolution.value_or(target.device->screen), count_options(target.device->gpu->pipeline),
                     last_stage_traits(programs)};
    setup.options.exact = target.exact;
    return setup;
}

std::vector<const Gpu*> gpus_of(std::span<const FrameTarget> targets) {
    std::vector<const Gpu*> gpus;
    gpus.reserve(targets.size());
    for (const FrameTarget& target : targets) gpus.push_back(target.device->gpu);
    return gpus;
}

std::vector<FrameCost> assess_views(std::span<const FrameTarget> targets,
                                    std::span<const std::vector<ProgramCost>> programs,
                                    const ViewCounter& count_views) {
    std::vector<CountSetup> setups;
    std::vector<Assessment> assessments;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const Device& device = *targets[i].device;
        setups.push_back(count_setup(targets[i], programs[i]));
        assessments.emplace_back(Machine(device, device.gpu->pipeline.guesses(Outlook::likely)), programs[i],
                                 targets[i].budget, targets[i].calibration.value_or(Calibration{}).correction);
    }

    const auto list_alike = [&](std::size_t a, std::size_t b) { return setups[a].has_list_of(setups[b]); };
    const std::vector<std::vector<std::size_t>> groups = equal_groups(setups.size(), list_alike);
    const auto assess_group = [&](const std::vector<std::size_t>& sharers) {
        std::vector<CountSetup> shared;
        shared.reserve(sharers.size());
        for (const std::size_t i : sharers) shared.push_back(setups[i]);
        count_views(shared, [&](const std::string& name, const DrawList& list, const SharedCounts& counts) {
            for (std::size_t i = 0; i < sharers.size(); ++i) assessments[sharers[i]].add_view(name, list, *counts[i]);
        });
    };
    // A count leaves cores idle at times, and each takes memory by its pixels.
    constexpr std::int64_t most_pixels_at_once = 1 << 22;
    for (std::size_t first = 0, end = 0; first < groups.size(); first = end) {
        const auto pixels_of = [&](std::size_t group) { return setups[groups[group].front()].resolution.pixels(); };
        for (std::int64_t pixels = pixels_of(end++); end < groups.size(); ++end) {
            pixels += pixels_of(end);
            if (pixels > most_pixels_at_once) break;
        }
        parallel_for_inputs(end - first, [&](std::size_t i) { assess_group(groups[first + i]); });
    }

    std::vector<FrameCost> costs;
    costs.reserve(targets.size());
    for (std::size_t i = 0; i < targets.size(); ++i) {
        FrameCost& cost = costs.emplace_back(assessments[i].finish());
        cost.calibration = targets[i].calibration;
        cost.run.is_exact = targets[i].exact;
        ask_to_record(cost);
    }
    return costs;
}

}  // namespace drawcost::inline estimates
