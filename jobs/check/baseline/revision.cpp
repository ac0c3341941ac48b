#include "jobs/check/baseline/revision.h"

#include <algorithm>

#include "base/process/parallel.h"
#include "jobs/check/coverage.h"
#include "project/files/change_set.h"

namespace drawcost::inline jobs {

Baseline baseline_at(const Snapshot& revision, const std::vector<std::string>& tiers, ProjectTree& tree,
                     ResultCache& cache, ProjectReport& now) {
    const std::vector<std::string> paths = revision.changed();
    const ChangeSet changed(paths, tree.files());
    ProjectReport kept{now.project, {now.report.version, now.report.model, now.report.shard, now.report.targets}};
    Report then;
    for (std::size_t i = 0; i < now.report.assets.size(); ++i) {
        AssetReport& asset = now.report.assets[i];
        if (asset.kind == AssetKind::unused) continue;
        if (!changed.holds(asset.file) && !changed.affects(now.dependencies[i])) continue;
        if (revision.exists(asset.file))
            then.assets.push_back(
                {.file = asset.file, .kind = asset.kind == AssetKind::include ? AssetKind::shader : asset.kind});
        kept.report.assets.push_back(std::move(asset));
        kept.dependencies.push_back(std::move(now.dependencies[i]));
    }
    now = std::move(kept);
    for (const std::string& file : paths) {
        const std::optional<AssetKind> kind = kind_met_in_folder(file);
        if (kind && !tree.files().exists(file) && revision.exists(file) && !tree.is_excluded(file) &&
            &tree.project_of(file) == now.project)
            then.assets.push_back({.file = file, .kind = *kind});
    }

    const Config& config = now.project->config();
    const ProjectCheck checker(*now.project, now.project->tiers(tiers), revision, cache);
    parallel_for(then.assets.size(), [&](std::size_t i) {
        std::optional<CheckedAsset> found = check_if_asset(then.assets[i].file, then.assets[i].kind, checker, revision);
        then.assets[i] = found ? std::move(found->report) : AssetReport{.kind = AssetKind::include};
        add_coverage_findings(config, then.assets[i]);
    });
    std::erase_if(then.assets, [](const AssetReport& asset) { return asset.kind == AssetKind::include; });
    cache.trim();
    Baseline baseline;
    record_assets(then, config, revision, baseline);
    return baseline;
}

}  // namespace drawcost::inline jobs
