#include "jobs/report/overview.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/equal_groups.h"
#include "base/files/path.h"
#include "base/process/parallel.h"
#include "estimator/estimate/frame/picture_frame.h"
#include "jobs/check/packing.h"
#include "jobs/check/project_check.h"
#include "jobs/price/frame_job.h"
#include "rules/facts/target.h"

namespace drawcost::inline jobs {
namespace {

constexpr int picture_width = 960;

class Detailer {
public:
    Detailer(const Project& project, const OverviewOptions& options, const Snapshot& files, ResultCache& cache)
        : project_(project),
          options_(options),
          tiers_(project.tiers(options.tiers)),
          checker_(project, tiers_, files, cache) {}

    [[nodiscard]] const std::vector<Tier>& tiers() const { return tiers_; }

    [[nodiscard]] std::vector<FrameJob> jobs(const std::string& file) const {
        std::vector<FrameJob> jobs;
        jobs.reserve(tiers_.size());
        for (const Tier& tier : tiers_)
            jobs.push_back({file, tier, project_.config().settings(file, tier), project_.catalog(), project_.tiers()});
        return jobs;
    }

    [[nodiscard]] std::vector<FrameOverview> frames(const FrameJob& job, const FrameResult& result) const {
        std::vector<FrameOverview> frames;
        for (std::size_t i = 0; i < result.targets.size(); ++i) {
            const Device& device = *result.targets[i].device;
            const Target target{job.tier, device, job.settings.budgets};
            FrameOverview& shown = frames.emplace_back(
                FrameOverview{job.path, job.tier.name, &device, result.costs[i], target.frame_triangles()});
            if (options_.advice) shown.advice = result.advice.at(i);
        }
        if (options_.for_page) add_pictures(job, result, frames);
        return frames;
    }

    /// It reads the frame again, so that the cache learns of every file that the advice rests on.
    [[nodiscard]] FrameAdviser adviser() const {
        if (!options_.advice) return {};
        return [this](std::span<const FrameJob> jobs, std::span<const FrameResult> results) {
            std::string subject = "advice";
            for (const FrameJob& job : jobs) subject += "\non " + job.tier.name;
            const FrameJob& job = jobs.front();
            return unpacked<std::vector<FrameAdvice>>(
                checker_.remembered(job.path, subject, [&](const Recorder& files) {
                    std::ignore = load_frame_job(job, files);
                    return packed(advise_on(job, results, project_.config(), files));
                }));
        };
    }

    [[nodiscard]] std::vector<ShaderListing> listings(const std::string& file) const {
        return unpacked<std::vector<ShaderListing>>(checker_.remembered(file, "listing", [&](const Recorder& files) {
            return packed(list_shader(file, project_.config(), tiers_, files));
        }));
    }

private:
    void add_pictures(const FrameJob& job, const FrameResult& result, std::span<FrameOverview> frames) const {
        const auto add_maps = [&](std::size_t i) { frames[i].view = pictures_of(result, i, picture_width); };
        const auto* described = std::get_if<Frame>(&result.content);
        if (!described) {
            // The first draws the capture, which takes much memory, and the others share that.
            for (std::size_t i = 0; i < frames.size(); ++i) add_maps(i);
            return;
        }
        parallel_for_inputs(frames.size(), add_maps);
        const auto key_of = [&](std::size_t i) {
            return fmt::format("picture of view {} at {} on {}", frames[i].cost.worst_view,
                               to_text(frames[i].cost.resolution), job.tier.name);
        };
        const auto look_alike = [&](std::size_t a, std::size_t b) { return key_of(a) == key_of(b); };
        for (const std::vector<std::size_t>& alike : equal_groups(frames.size(), look_alike)) {
            // It takes the place of the base colours, which a frame that cannot be drawn keeps, with the reason.
            try {
                const Picture drawn = remembered_picture(job, *described, frames[alike.front()], key_of(alike.front()));
                for (const std::size_t i : alike) frames[i].view.pictures.front() = drawn;
            } catch (const InputError& error) {
                for (const std::size_t i : alike)
                    frames[i].view.pictures.front().caption +=
                        fmt::format(" The shaders' own picture could not be drawn: {}.", error.reason());
            }
        }
    }

    [[nodiscard]] Picture remembered_picture(const FrameJob& job, const Frame& frame, const FrameOverview& shown,
                                             const std::string& key) const {
        const Pixels& pixels = shown.view.pictures.front().pixels;
        return unpacked<Picture>(checker_.remembered(job.path, key, [&](const Recorder& files) {
            std::ignore = load_frame_job(job, files);
            return packed(drawn_picture(frame, *shown.device, shown.cost,
                                        {static_cast<int>(pixels.width), static_cast<int>(pixels.height)}));
        }));
    }

    const Project& project_;
    const OverviewOptions& options_;
    std::vector<Tier> tiers_;
    ProjectCheck checker_;
};

TierVerdict& verdict_on(const Tier& tier, Overview& overview) {
    const auto known = std::ranges::find(overview.tiers, tier.name, &TierVerdict::tier);
    return known != overview.tiers.end() ? *known : overview.tiers.emplace_back(TierVerdict{tier.name});
}

/// It is tried whatever the check made of it, since it may fail on one tier alone.
void add_frames(const Detailer& detailer, AssetReport& asset, const FileSource& files,
                const std::function<void()>& step, Overview& overview) {
    const std::vector<FrameJob> jobs = detailer.jobs(asset.file);
    const auto use = [&](std::size_t job, const FrameResult& result) {
        TierVerdict& verdict = verdict_on(jobs[job].tier, overview);
        for (FrameOverview& frame : detailer.frames(jobs[job], result)) {
            verdict.standing = std::max(verdict.standing, frame.cost.verdict.standing());
            overview.devices.push_back(frame.device);
            overview.frames.push_back(std::move(frame));
        }
        step();
    };
    const auto fail = [&](std::size_t job, const InputError& error) {
        TierVerdict& verdict = verdict_on(jobs[job].tier, overview);
        verdict.standing = std::max(verdict.standing, Standing::incomplete);
        verdict.missing.push_back({asset.file, error.what()});
        if (asset.faults.empty() && error.kind() == ErrorKind::fault)
            asset.faults.push_back({error.where(), error.reason()});
        step();
    };
    run_frame_jobs(jobs, files, use, fail, detailer.adviser());
}

/// A fault that the check did not meet goes to its asset in `part`.
void add_details(ProjectReport& part, const OverviewOptions& options, const Snapshot& files, ResultCache& cache,
                 Overview& overview) {
    const Detailer detailer(*part.project, options, files, cache);
    std::vector<AssetReport>& assets = part.report.assets;
    for (const Tier& tier : detailer.tiers())
        overview.devices.insert(overview.devices.end(), tier.devices.begin(), tier.devices.end());
    const auto frames = static_cast<std::size_t>(std::ranges::count(assets, AssetKind::frame, &AssetReport::kind));
    std::size_t done = 0;
    const auto step = [&] {
        if (options.progress) options.progress(++done, frames * detailer.tiers().size());
    };
    for (AssetReport& asset : assets)
        if (asset.kind == AssetKind::frame) add_frames(detailer, asset, files, step, overview);

    std::vector<std::vector<ShaderListing>> listings(options.for_page ? assets.size() : 0);
    parallel_for(listings.size(), [&](std::size_t i) {
        AssetReport& asset = assets[i];
        try {
            if (asset.kind == AssetKind::shader && asset.is_priced()) listings[i] = detailer.listings(asset.file);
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

}  // namespace

Overview make_overview(CheckJob& job, const OverviewOptions& options) {
    Overview overview;
    for (ProjectReport& part : job.parts()) {
        if (part.report.assets.empty() && job.parts().size() > 1) continue;
        const std::string& folder = part.project->config().folder;
        overview.title += (overview.title.empty() ? "" : ", ") + std::string(last_part(folder));
        add_details(part, options, job.files(), job.cache(), overview);
    }
    overview.revision = options.revision;
    if (options.revision) job.compare(options.revision);
    overview.has_baseline = options.revision || (options.with_baseline && job.apply_baselines());
    overview.check = job.finish();
    return overview;
}

}  // namespace drawcost::inline jobs
