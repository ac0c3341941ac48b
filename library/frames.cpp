#include <fmt/core.h>

#include "library/state.h"
#include "rules/frame_job.h"

namespace drawcost {
namespace {

TargetSettings targets_of(const FrameRequest& request) {
    TargetSettings targets{.devices = request.devices, .fps = request.fps};
    if (request.width != 0 || request.height != 0)
        targets.resolution = Resolution::parse(fmt::format("{}x{}", request.width, request.height));
    const bool is_rate = !request.fps || (*request.fps >= 1 && *request.fps <= 1000);
    if (!is_rate) throw InputError({}, "fps must be from 1 to 1000");
    return targets;
}

FrameEstimate estimate_of(const FrameCost& frame) {
    const Counters& counters = frame.cost.counters;
    FrameEstimate estimate{.device = frame.device,
                           .width = frame.resolution.width,
                           .height = frame.resolution.height,
                           .fps = frame.budget.fps,
                           .fits = frame.verdict.fits(),
                           .incomplete = frame.verdict.incomplete(),
                           .clocks = frame.cost.clocks.value,
                           .clocks_low = frame.clocks_range.low.value,
                           .clocks_high = frame.clocks_range.high.value,
                           .budget_clocks = frame.verdict.budget_clocks.value,
                           .time_ms = frame.cost.time.value * 1e3,
                           .limit = std::string(name_of(frame.cost.limit)),
                           .power_mw = frame.power.total().value * 1e3,
                           .bytes_read = counters.read.total().value,
                           .bytes_written = counters.written.total().value,
                           .budget_bytes = frame.verdict.budget_bytes.value,
                           .primitives_input = counters.primitives.input(),
                           .primitives_visible = counters.primitives.visible,
                           .fragments_rasterized = counters.rasterized.fragments,
                           .fragments_shaded = counters.shaded.fragments,
                           .overdraw = frame.cost.overdraw,
                           .assumptions = guesses_of(frame.assumptions)};
    for (Guess& guess : guesses_of(frame.hardware_assumptions)) estimate.assumptions.push_back(std::move(guess));
    for (const PassCost& pass : frame.passes)
        estimate.passes.push_back({.name = pass.name,
                                   .clocks = pass.cost.clocks.value,
                                   .bytes_read = pass.cost.counters.read.total().value,
                                   .bytes_written = pass.cost.counters.written.total().value});
    return estimate;
}

}  // namespace

std::vector<FrameEstimate> Estimator::frame(const Source& source, const FrameRequest& request) const {
    std::vector<FrameEstimate> estimates;
    state_->run(source, [&](const FileSource& files) {
        const Project& project = state_->project;
        const Tier tier = state_->tier(request.tier);
        FrameJob job{.path = source.path,
                     .tier = tier,
                     .settings = project.config().settings(source.path, tier),
                     .catalog = project.catalog(),
                     .options = {.preset = request.preset, .camera = request.camera},
                     .overrides = targets_of(request)};
        if (!tier.name.empty()) job.known_tiers = project.tiers();
        const FrameResult result = run_frame_job(job, files);
        for (const FrameCost& cost : result.costs) estimates.push_back(estimate_of(cost));
    });
    return estimates;
}

}  // namespace drawcost
