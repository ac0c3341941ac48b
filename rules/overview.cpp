#include "rules/overview.h"

#include "estimator/advice/texture_memory.h"
#include "estimator/advise_frame.h"
#include "estimator/picture_frame.h"
#include "estimator/platform/parallel.h"
#include "rules/check/packing.h"
#include "rules/check/project_check.h"
#include "rules/frame_facts.h"
#include "rules/frame_setup.h"

namespace drawcost {
namespace {

constexpr int picture_width = 960;

class Detailer {
public:
    Detailer(const Project& project, const OverviewOptions& options, const Snapshot& files, ResultCache& cache)
        : project_(project),
          options_(options),
          files_(files),
          tiers_(project.tiers(options.tiers)),
          checker_(project, options.tiers, files, cache) {}

    [[nodiscard]] const std::vector<Tier>& tiers() const { return tiers_; }

    [[nodiscard]] std::vector<FrameOverview> frames(const std::string& file, const Tier& tier) const {
        refuse_unknown_tiers(outline_frame(file, files_), project_.config().tiers);
        std::vector<FrameOverview> frames;
        const Settings settings = project_.config().settings(file, tier);
        const Frame frame = read_frame(file, files_, frame_options(tier, settings));
        std::vector<FrameTarget> targets;
        for (const Device* device : frame_devices(frame, tier, project_.catalog()))
            targets.push_back(frame_target({tier, *device, settings.budgets}));
        std::vector<FrameCost> costs = estimate_frame(frame, targets);
        std::vector<FrameAdvice> advice = options_.advice ? advice_on(file, tier, targets) : std::vector<FrameAdvice>();
        for (std::size_t i = 0; i < targets.size(); ++i) {
            const Device& device = *targets[i].device;
            const Target target{tier, device, settings.budgets};
            FrameOverview& shown = frames.emplace_back(FrameOverview{file, tier.name, &device, std::move(costs[i]),
                                                                     target.frame_triangles(), texture_memory(frame),
                                                                     target[frame_texture_mb] * 1e6});
            if (options_.advice) shown.advice = std::move(advice.at(i));
            if (options_.for_page) shown.pictures = picture_frame(frame, device, shown.cost, picture_width);
        }
        return frames;
    }

    [[nodiscard]] std::vector<ShaderListing> listings(const std::string& file) const {
        return unpacked<std::vector<ShaderListing>>(checker_.remembered(file, "listing", [&](const Recorder& files) {
            return packed(list_shader(file, project_.config(), tiers_, files));
        }));
    }

private:
    /// The frame is read again, so that the cache learns of every file that the advice rests on.
    [[nodiscard]] std::vector<FrameAdvice> advice_on(const std::string& file, const Tier& tier,
                                                     const std::vector<FrameTarget>& targets) const {
        const auto advise = [&](const Recorder& files) {
            const Config& config = project_.config();
            const Frame frame = read_frame(file, files, frame_options(tier, config.settings(file, tier)));
            return packed(advise_frame(frame, targets, frame_variants(file, files, config, tier, {})));
        };
        return unpacked<std::vector<FrameAdvice>>(checker_.remembered(file, "advice on " + tier.name, advise));
    }

    const Project& project_;
    const OverviewOptions& options_;
    const Snapshot& files_;
    std::vector<Tier> tiers_;
    ProjectCheck checker_;
};

TierVerdict& verdict_on(const Tier& tier, Overview& overview) {
    const auto known = std::ranges::find(overview.tiers, tier.name, &TierVerdict::tier);
    return known != overview.tiers.end() ? *known : overview.tiers.emplace_back(TierVerdict{tier.name});
}

/// It is tried whatever the check made of it, since it may fail on one tier alone.
void add_frame(const Detailer& detailer, AssetReport& asset, const Tier& tier, Overview& overview) {
    TierVerdict& verdict = verdict_on(tier, overview);
    try {
        for (FrameOverview& frame : detailer.frames(asset.file, tier)) {
            verdict.standing = std::max(verdict.standing, frame.standing());
            overview.devices.push_back(frame.device);
            overview.frames.push_back(std::move(frame));
        }
    } catch (const InputError& error) {
        verdict.standing = std::max(verdict.standing, Standing::incomplete);
        verdict.missing.push_back({asset.file, error.what()});
        if (asset.faults.empty() && error.kind() == ErrorKind::fault)
            asset.faults.push_back({error.where(), error.reason()});
    }
}

}  // namespace

Standing FrameOverview::standing() const {
    if (!cost.verdict.within_budget() || texture_memory.real() > texture_budget) return Standing::over_budget;
    return cost.verdict.fits() ? Standing::fits : Standing::incomplete;
}

void add_details(ProjectReport& part, const OverviewOptions& options, const Snapshot& files, ResultCache& cache,
                 Overview& overview) {
    const Detailer detailer(*part.project, options, files, cache);
    std::vector<AssetReport>& assets = part.report.assets;
    for (const Tier& tier : detailer.tiers())
        overview.devices.insert(overview.devices.end(), tier.devices.begin(), tier.devices.end());
    for (AssetReport& asset : assets)
        for (const Tier& tier : detailer.tiers())
            if (asset.kind == AssetKind::frame) add_frame(detailer, asset, tier, overview);

    std::vector<std::vector<ShaderListing>> listings(options.for_page ? assets.size() : 0);
    parallel_for(listings.size(), [&](std::size_t i) {
        AssetReport& asset = assets[i];
        try {
            if (asset.kind == AssetKind::shader && asset.faults.empty()) listings[i] = detailer.listings(asset.file);
        } catch (const InputError& error) {
            if (error.kind() == ErrorKind::fault) asset.faults.push_back({error.where(), error.reason()});
        }
    });
    for (std::vector<ShaderListing>& some : listings) {
        for (ShaderListing& listing : some) {
            for (const std::string& source : listing.sources)
                if (!overview.sources.contains(source) && files.exists(source))
                    overview.sources[source] = files.read(source).text();
            overview.shaders.push_back(std::move(listing));
        }
    }
    cache.trim();
}

}  // namespace drawcost
