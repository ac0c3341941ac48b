#include <fmt/format.h>

#include <cmath>

#include "base/files/disk.h"
#include "jobs/price/frame_job.h"
#include "library/state.h"

namespace drawcost {
namespace {

TargetSettings targets_of(const FrameRequest& request) {
    TargetSettings targets{.devices = request.devices, .fps = request.fps, .clock_share = request.clock_share};
    if (request.width != 0 || request.height != 0)
        targets.resolution = Resolution::parse(fmt::format("{}x{}", request.width, request.height));
    require_range("fps", request.fps, 1, 1000);
    require_range("clock_share", request.clock_share, 0.01, 1);
    require_range("bandwidth_gb_per_s", request.bandwidth_gb_per_s, 0.001, 1e5);
    require_range("orbit", request.orbit, 1, max_frame_views);
    if (request.bandwidth_gb_per_s) targets.bandwidth = {*request.bandwidth_gb_per_s * 1e9};
    return targets;
}

FrameOptions options_of(const FrameRequest& request) {
    require_range("glsl_version", request.glsl_version, 100, 460);
    FrameOptions options{.defines = request.defines,
                         .include_folders = paths_from_user(request.include_folders),
                         .preset = request.preset,
                         .camera = request.camera,
                         .measured = path_from_user(request.measured_file),
                         .shader = {.glsl_version = request.glsl_version,
                                    .specialization = request.specialization,
                                    .dialect = request.dialect,
                                    .prelude = path_from_user(request.prelude),
                                    .entry_point = request.entry_point}};
    for (const auto& [name, numbers] : request.uniforms)
        options.uniforms.push_back(fmt::format("{}={}", name, fmt::join(numbers, ",")));
    for (const auto& [name, file] : request.textures) options.samplers.push_back(fmt::format("{}={}", name, file));
    return options;
}

FramePicture picture_of(std::string name, std::string caption, Pixels pixels) {
    return {std::move(name), std::move(caption), pixels.width, pixels.height, std::move(pixels.rgba)};
}

SavingEstimate estimate_of(const Saving& saving) {
    return {saving.clocks.value, std::llround(saving.bytes.value), std::llround(saving.memory.value)};
}

FixSetEstimate estimate_of(const FixSet& set) { return {set.fixes, estimate_of(set.saving), set.verdict.fits()}; }

AdviceEstimate estimate_of(const FrameAdvice& advice) {
    AdviceEstimate estimate{.outcome = std::string(advice_outcome_names.at(static_cast<std::size_t>(advice.outcome))),
                            .summary = advice.summary,
                            .lossless = estimate_of(advice.lossless),
                            .combined = estimate_of(advice.combined)};
    for (const PricedFix& fix : advice.fixes)
        estimate.fixes.push_back({.kind = fix.kind,
                                  .subject = fix.subject,
                                  .action = fix.action,
                                  .steps = fix.steps,
                                  .caution = fix.caution,
                                  .file = fix.where.file,
                                  .line = fix.where.line,
                                  .lossless = fix.lossless,
                                  .saving = estimate_of(fix.saving)});
    if (!advice.short_list.fixes.empty()) estimate.short_list = estimate_of(advice.short_list);
    return estimate;
}

FrameEstimate estimate_of(const FrameCost& frame) {
    const Counters& counters = frame.cost.counters;
    const RunSummary& run = frame.run;
    FrameEstimate estimate{
        .device = frame.device,
        .width = frame.resolution.width,
        .height = frame.resolution.height,
        .fps = frame.budget.fps,
        .fits = frame.verdict.fits(),
        .incomplete = frame.verdict.incomplete(),
        .likely_fits = frame.verdict.likely_fits(),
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
        .assumptions = guesses_of(frame.assumptions),
        .run = {run.vertices, run.draws, run.share, run.error, run.worst_error, run.compression_error}};
    for (Guess& guess : guesses_of(frame.hardware_assumptions)) estimate.assumptions.push_back(std::move(guess));
    for (const PassCost& pass : frame.passes)
        estimate.passes.push_back({.name = pass.name,
                                   .clocks = pass.cost.clocks.value,
                                   .bytes_read = pass.cost.counters.read.total().value,
                                   .bytes_written = pass.cost.counters.written.total().value,
                                   .event = pass.event});
    for (const ViewCost& view : frame.views) estimate.views.push_back({view.name, view.clocks.value, view.bytes.value});
    estimate.worst_view = frame.worst_view;
    estimate.texture_memory = frame.texture_memory.value;
    if (frame.budget.texture_memory) estimate.budget_texture_memory = frame.budget.texture_memory->value;
    estimate.draws = counters.draw_calls;
    estimate.cpu_draws = frame.cpu_draws;
    return estimate;
}

}  // namespace

std::vector<FrameEstimate> Estimator::frame(const Source& source, const FrameRequest& request) const {
    std::vector<FrameEstimate> estimates;
    state_->run(source, [&](const std::string& path, const FileSource& files) {
        const Project& project = state_->project;
        const Tier tier = state_->tier(request.tier);
        FrameOptions options = options_of(request);
        TargetSettings overrides = targets_of(request);
        FrameJob job{.path = path,
                     .tier = tier,
                     .settings = project.config().settings(path, tier),
                     .catalog = project.catalog(),
                     .options = std::move(options),
                     .overrides = std::move(overrides),
                     .orbit = request.orbit,
                     .exact = request.exact,
                     .frames = request.frames.empty() ? FrameRange{} : FrameRange::parse(request.frames)};
        if (!tier.name.empty()) job.known_tiers = project.tiers();
        const FrameResult result = run_frame_job(job, files);
        for (const FrameCost& cost : result.costs) estimates.push_back(estimate_of(cost));
        for (std::size_t i = 0; request.pictures && i < estimates.size(); ++i)
            for (Picture& picture : pictures_of(result, i).pictures)
                estimates[i].pictures.push_back(picture_of(picture.name, picture.caption, std::move(picture.pixels)));
        for (std::size_t i = 0; request.image && i < estimates.size(); ++i) {
            DrawnImage image = image_of(result, i);
            estimates[i].image = picture_of("image", "The frame, as its shaders draw it.", std::move(image.pixels));
            estimates[i].image_assumptions = guesses_of(image.assumptions);
        }
        if (!request.advise) return;
        const std::vector<FrameAdvice> advice = advise_on(job, {&result, 1}, project.config(), files);
        for (std::size_t i = 0; i < advice.size(); ++i) estimates[i].advice = estimate_of(advice[i]);
    });
    return estimates;
}

}  // namespace drawcost
