#include "rules/overview.h"

#include <algorithm>
#include <set>

#include "estimator/advice/texture_memory.h"
#include "estimator/advise_frame.h"
#include "estimator/picture_frame.h"
#include "estimator/platform/find_files.h"
#include "estimator/price_shader_tiers.h"
#include "rules/frame_facts.h"
#include "rules/frame_setup.h"

namespace drawcost {
namespace {

constexpr int picture_width = 960;

void add_frame(const std::string& file, const Project& project, const Tier& tier, const OverviewOptions& options,
               const FileSource& files, Overview& overview) {
    const Settings settings = project.config().settings(file, tier);
    const Frame frame = read_frame(file, files, frame_options(tier, settings));
    std::vector<FrameTarget> targets;
    for (const Device* device : frame_devices(frame, tier, project.catalog()))
        targets.push_back(frame_target({tier, *device, settings.budgets}));
    std::vector<FrameCost> costs = estimate_frame(frame, targets);
    std::vector<FrameAdvice> advice;
    if (options.advice) advice = advise_frame(frame, targets, frame_variants(file, files, project.config(), tier, {}));
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const Device& device = *targets[i].device;
        const Target target{tier, device, settings.budgets};
        FrameOverview& shown = overview.frames.emplace_back(
            FrameOverview{file, tier.name, &device, std::move(costs[i]), target.frame_triangles(),
                          texture_memory(frame), target[frame_texture_mb] * 1e6});
        if (options.advice) shown.advice = std::move(advice[i]);
        if (options.for_page) shown.pictures = picture_frame(frame, device, shown.cost, picture_width);
    }
}

/// What may be shown of one shader. A `#line` or a module's debug information can name any file at all.
std::set<std::string> files_read(const std::vector<Dependency>& dependencies) {
    std::set<std::string> files;
    for (const Dependency& dependency : dependencies)
        if (dependency.was_read) files.insert(canonical_path(dependency.path));
    return files;
}

void add_sources(const PricedShaderFile& shader, const std::set<std::string>& showable, const FileSource& files,
                 Overview& overview) {
    std::set<std::string> named;
    for (const std::vector<ShaderCost>& costs : shader.costs)
        for (const ShaderCost& cost : costs)
            for (const PartCost& part : cost.parts)
                for (const LineCost& line : part.lines)
                    if (line.where.line > 0) named.insert(line.where.file);
    for (const std::string& file : named)
        if (!overview.sources.contains(file) && showable.contains(canonical_path(file)) && files.exists(file))
            overview.sources[file] = files.read(file).text();
}

void add_shaders(const ProjectReport& part, const std::vector<Tier>& tiers, const FileSource& files,
                 Overview& overview) {
    const Config& config = part.project->config();
    std::vector<std::string> paths;
    std::map<std::string, std::vector<ShaderTier>> shader_tiers;
    std::map<std::string, std::set<std::string>> showable;
    for (std::size_t i = 0; i < part.report.assets.size(); ++i) {
        const AssetReport& asset = part.report.assets[i];
        if (asset.kind != AssetKind::shader || !asset.faults.empty()) continue;
        paths.push_back(asset.file);
        std::vector<ShaderTier>& own = shader_tiers[asset.file];
        for (const Tier& tier : tiers) {
            const Settings settings = config.settings(asset.file, tier);
            own.push_back({tier.name, {}, {settings.shader, {.assumed = settings.assumed, .lines = true}}});
            for (const Device* device : tier.devices)
                if (std::ranges::count(own.back().gpus, device->gpu) == 0) own.back().gpus.push_back(device->gpu);
        }
        showable[asset.file] = files_read(part.dependencies[i]);
    }
    const auto tiers_of = [&](const std::string& path) { return shader_tiers.at(path); };
    for (PricedShaderFile& shader : price_shader_tiers(paths, tiers_of, false, {}, files)) {
        add_sources(shader, showable.at(shader.path), files, overview);
        overview.shaders.push_back(std::move(shader));
    }
}

}  // namespace

void add_details(ProjectReport& part, const OverviewOptions& options, const FileSource& files, Overview& overview) {
    const std::vector<Tier> tiers = part.project->tiers(options.tiers);
    for (const Tier& tier : tiers)
        overview.devices.insert(overview.devices.end(), tier.devices.begin(), tier.devices.end());
    for (AssetReport& asset : part.report.assets) {
        if (asset.kind != AssetKind::frame || !asset.faults.empty()) continue;
        try {
            for (const Tier& tier : tiers) add_frame(asset.file, *part.project, tier, options, files, overview);
        } catch (const InputError& error) {
            asset.faults.push_back({error.where(), error.reason()});
        }
    }
    for (const FrameOverview& frame : overview.frames) overview.devices.push_back(frame.device);
    if (options.for_page) add_shaders(part, tiers, files, overview);
}

}  // namespace drawcost
