#include "jobs/price/frame_job.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text/names.h"
#include "estimator/estimate/art/mesh_files.h"
#include "estimator/estimate/frame/frame_targets.h"
#include "estimator/estimate/frame/picture_frame.h"
#include "estimator/estimate/shader/shader_files.h"
#include "estimator/import/level/level.h"
#include "models/catalog/catalog.h"
#include "rules/facts/frame_facts.h"

namespace drawcost::inline jobs {
namespace {

FrameOptions frame_options(const Tier& tier, const Settings& settings, FrameOptions options) {
    const ShaderImportOptions& shader = settings.shader;
    options.tier = tier.name;
    options.defines.insert(options.defines.begin(), shader.defines.begin(), shader.defines.end());
    options.include_folders.insert(options.include_folders.end(), shader.include_folders.begin(),
                                   shader.include_folders.end());
    options.textures = settings.textures;
    options.scenes = settings.scene;
    options.project_uniforms = settings.assumed;
    return options;
}

/// Tiers with the same key read a file as the same frame. It is empty for a frame file, which may speak of each tier.
std::string key_of(const FrameJob& job, const FrameOptions& options) {
    const bool is_level = is_level_file(job.path);
    if ((!is_level && !is_model_file(job.path)) || !options.measured.empty()) return {};
    std::string key = options.textures.platform;
    for (const auto& [name, value] : options.textures.engine) key += fmt::format("\n{}={}", name, value);
    for (const auto& [name, value] : options.project_uniforms) key += fmt::format("\n{}={}", name, value);
    for (const std::string& define : options.defines) key += '\n' + define;
    for (const std::string& folder : options.include_folders) key += '\n' + folder;
    for (const UseSettings& use : options.textures.uses) {
        if (use.is_stated || !is_level) key += fmt::format("\n{} {}", use.format.name, use.alpha_format.name);
        key += is_level ? "\n" : fmt::format(" {} {} {}", use.max_size, use.mips, use.is_stated);
    }
    if (!is_level)
        key += fmt::format("\n{} {}", options.scenes.scene.value_or(""), static_cast<int>(options.scenes.packing));
    return key;
}

void refuse_unknown_tiers(const FrameJob& job, const FileSource& files) {
    if (job.known_tiers.empty()) return;
    std::vector<std::string_view> names(job.known_tiers.size());
    std::ranges::transform(job.known_tiers, names.begin(), &Tier::name);
    for (const auto& [name, where] : outline_frame(job.path, files).tiers)
        // A number is no misspelt name, but a step of an experiment.
        if (name.find_first_not_of("0123456789") != std::string::npos)
            std::ignore = index_of_name("tier", name, names, where);
}

std::vector<const Device*> devices_of(const FrameJob& job, const FrameDescription& frame) {
    if (frame.targets.devices.empty()) return job.tier.devices.empty() ? job.usual_devices : job.tier.devices;
    std::vector<const Device*> devices;
    for (const std::string& name : frame.targets.devices) {
        const Device* device = &job.catalog.device(name, {job.path});
        if (std::ranges::count(devices, device) == 0) devices.push_back(device);
    }
    return devices;
}

/// The frame at `tier`, read again with the defines of each other tier.
std::vector<FrameVariant> frame_variants(const std::string& path, const FileSource& files, const Config& config,
                                         const Tier& tier, const FrameOptions& options) {
    if (tier.devices.empty() || !path.ends_with(".toml")) return {};
    Settings settings = config.settings(path, tier);
    const std::vector<std::string> own = settings.shader.defines;
    std::set<std::vector<std::string>> tried{own};
    std::vector<FrameVariant> variants;
    for (const Tier& other : config.tiers) {
        settings.shader.defines = config.settings(path, other).shader.defines;
        if (!tried.insert(settings.shader.defines).second) continue;
        std::string name;
        for (const std::string& define : settings.shader.defines)
            if (std::ranges::count(own, define) == 0) name += define + ' ';
        name += name.empty() ? "the defines of tier " + other.name : "as in tier " + other.name;
        try {
            variants.push_back({name, read_frame(path, files, frame_options(tier, settings, options)).content});
        } catch (const InputError&) {
            // This tier's shaders need not compile with another's defines, and then there is no such variant.
            continue;
        }
    }
    return variants;
}

/// An option that would change nothing must not pass for one that was followed.
void refuse_idle_options(const FrameJob& job) {
    if (!is_capture_file(job.path)) {
        if (job.frames != FrameRange{}) throw InputError({job.path}, "--frame is for a capture");
        return;
    }
    const FrameOptions& given = job.options;
    for (const auto& [option, is_given] :
         {std::pair("--preset", !given.preset.empty()), std::pair("--camera", !given.camera.empty()),
          std::pair("--orbit", job.orbit.has_value()), std::pair("-D", !given.defines.empty()),
          std::pair("--assume", !given.uniforms.empty()), std::pair("--texture", !given.samplers.empty())})
        if (is_given)
            throw InputError({job.path},
                             std::string(option) + " is not for a capture, which has its own shaders, values and view");
}

std::optional<Bytes> texture_budget(const Target& tier) {
    const double bytes = tier[frame_texture_mb] * 1e6;
    return bytes < 1e18 ? std::optional(Bytes{1} * bytes) : std::nullopt;
}

std::vector<FrameTarget> targets_of(const FrameJob& job, const FrameDescription& frame, const CapturedFrames* captured,
                                    const FileSource& files) {
    const CaptureEstimator estimate_capture = [&](const std::string& path, const FrameTarget& target) {
        const CapturedFrames profiled = captured != nullptr && path == job.path
                                            ? *captured
                                            : CapturedFrames(path, files, {}, job.settings.textures);
        return std::move(profiled.estimate({&target, 1}).front());
    };
    std::vector<FrameTarget> targets;
    for (const Device* device : devices_of(job, frame)) {
        const Target tier{job.tier, *device, job.settings.budgets};
        // A tier that draws at each screen's own size gives a capture that size too.
        const bool fills_screen = captured != nullptr && !job.tier.devices.empty();
        const std::optional<Resolution> size =
            fills_screen ? job.tier.resolution.value_or(device->screen) : job.tier.resolution;
        targets.push_back(resolve_target(
            frame, {device, size, {job.tier.fps, tier.clock_share(), tier.bandwidth(), texture_budget(tier)}},
            estimate_capture));
        targets.back().exact = job.exact;
    }
    if (targets.empty()) throw InputError({}, "name a device or a tier");
    return targets;
}

template <class Item>
std::vector<Item> joined(std::span<const FrameResult> results, std::vector<Item> FrameResult::* list) {
    std::vector<Item> all;
    for (const FrameResult& result : results) all.insert(all.end(), (result.*list).begin(), (result.*list).end());
    return all;
}

/// Gives each result one for each of its targets.
template <class Item>
void deal_out(std::vector<Item> all, std::span<FrameResult> results, std::vector<Item> FrameResult::* list) {
    auto next = std::make_move_iterator(all.begin());
    for (FrameResult& result : results) {
        (result.*list).assign(next, next + std::ssize(result.targets));
        next += std::ssize(result.targets);
    }
}

/// The results have the same content.
void estimate_together(std::span<FrameResult> results) {
    const std::vector<FrameTarget> targets = joined(results, &FrameResult::targets);
    const auto* captured = std::get_if<CapturedFrames>(&results.front().content);
    std::vector<FrameCost> costs =
        captured ? captured->estimate(targets) : estimate_frame(std::get<Frame>(results.front().content), targets);
    for (std::size_t i = 0; i < costs.size(); ++i)
        if (const std::string& note = targets[i].device->stand_in; !note.empty())
            costs[i].assumptions.push_back({"no-device", note});
    deal_out(std::move(costs), results, &FrameResult::costs);
}

void finish_together(std::span<const FrameJob> jobs, std::span<FrameResult> results, const FrameAdviser& advise) {
    estimate_together(results);
    if (advise) deal_out(advise(jobs, results), results, &FrameResult::advice);
}

bool can_finish_together(std::span<const FrameJob> jobs, std::span<FrameResult> results, const FrameAdviser& advise) {
    try {
        finish_together(jobs, results, advise);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

FrameResult load_frame_job(const FrameJob& job, const FileSource& files, const FrameResult& earlier) {
    refuse_idle_options(job);
    refuse_unknown_tiers(job, files);
    FrameOptions options = frame_options(job.tier, job.settings, job.options);
    if (is_lone_shader(job.path, files, options)) {
        // It is read as `drawcost shader` reads it.
        take_choices(job.settings.shader, options.shader);
        take_choices(job.options.shader, options.shader);
    }
    const std::string key = key_of(job, options);
    const bool is_known = !key.empty() && key == earlier.key && !job.orbit;
    FrameDescription frame = is_known ? FrameDescription{std::get<Frame>(earlier.content), earlier.own_targets}
                                      : read_frame(job.path, files, options);
    const TargetSettings own_targets = frame.targets;
    frame.targets.overlay(job.overrides);
    if (job.orbit) {
        frame.content.cameras.clear();
        frame.content.orbit = frame.content.orbit.value_or(Orbit{});
        frame.content.orbit->views = *job.orbit;
    }
    for (const Measurement& measurement : frame.calibration)
        std::ignore = job.catalog.device(measurement.device, measurement.where);

    FrameResult result{.content = std::move(frame.content), .key = key, .own_targets = own_targets};
    if (const auto* known = std::get_if<CapturedFrames>(&earlier.content))
        result.content = known->shipped_as(job.settings.textures);
    else if (is_capture_file(job.path))
        result.content = CapturedFrames(job.path, files, job.frames, job.settings.textures);
    result.targets = targets_of(job, frame, std::get_if<CapturedFrames>(&result.content), files);
    return result;
}

FrameResult run_frame_job(const FrameJob& job, const FileSource& files, const FrameResult& earlier) {
    FrameResult result = load_frame_job(job, files, earlier);
    estimate_together({&result, 1});
    return result;
}

void run_frame_jobs(std::span<const FrameJob> jobs, const FileSource& files, const FrameUse& use,
                    const FrameFailure& fail, const FrameAdviser& advise) {
    std::vector<FrameResult> alike;
    std::size_t first = 0;
    const auto finish = [&] {
        // After a fault each tier is tried alone, since it may be that of one.
        const bool are_done = alike.size() > 1 && can_finish_together(jobs.subspan(first, alike.size()), alike, advise);
        for (FrameResult& result : alike) {
            try {
                if (!are_done) finish_together(jobs.subspan(first, 1), {&result, 1}, advise);
                use(first, result);
            } catch (const InputError& error) {
                fail(first, error);
            }
            ++first;
        }
        alike.clear();
    };
    FrameResult last;
    for (const FrameJob& job : jobs) {
        try {
            last = load_frame_job(job, files, last);
        } catch (const InputError& error) {
            finish();
            fail(first++, error);
            continue;
        }
        if (!alike.empty() && alike.back().key != last.key) finish();
        alike.push_back(last);
        if (last.key.empty()) finish();
    }
    finish();
}

ViewPictures pictures_of(const FrameResult& result, std::size_t target, int most_width) {
    const Device& device = *result.targets[target].device;
    return std::visit(
        [&](const auto& content) { return picture_frame(content, device, result.costs[target], most_width); },
        result.content);
}

DrawnImage image_of(const FrameResult& result, std::size_t target) {
    const FrameCost& cost = result.costs[target];
    if (const auto* captured = std::get_if<CapturedFrames>(&result.content))
        return captured->image(cost.worst_view, cost.resolution);
    return draw_image(std::get<Frame>(result.content), *result.targets[target].device, cost);
}

std::vector<FrameAdvice> advise_on(const FrameJob& job, std::span<const FrameResult> results, const Config& config,
                                   const FileSource& files, const Progress& progress) {
    const std::vector<FrameTarget> targets = joined(results, &FrameResult::targets);
    const std::vector<FrameCost> costs = joined(results, &FrameResult::costs);
    const auto& content = results.front().content;
    if (const auto* described = std::get_if<Frame>(&content))
        return advise_frame(*described, targets, costs, frame_variants(job.path, files, config, job.tier, job.options),
                            progress);
    std::vector<FrameAdvice> advice;
    advice.reserve(targets.size());
    for (std::size_t i = 0; i < targets.size(); ++i)
        advice.push_back(advise_frame(std::get<CapturedFrames>(content), targets[i], costs[i], progress));
    return advice;
}

}  // namespace drawcost::inline jobs
