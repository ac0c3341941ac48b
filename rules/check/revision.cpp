#include "rules/check/revision.h"

#include <algorithm>

#include "estimator/platform/parallel.h"
#include "rules/check/check_asset.h"
#include "rules/check/project_check.h"

namespace drawcost {

Baseline baseline_at(const Snapshot& revision, const std::vector<std::string>& tiers, ProjectTree& tree,
                     ResultCache& cache, ProjectReport& now) {
    const auto differs = [&](const Dependency& dependency) { return !revision.is_on_disk(dependency.path); };
    std::vector<AssetReport> changed;
    Report then;
    for (std::size_t i = 0; i < now.report.assets.size(); ++i) {
        AssetReport& asset = now.report.assets[i];
        if (asset.kind == AssetKind::include || std::ranges::none_of(now.dependencies[i], differs)) continue;
        if (revision.exists(asset.file)) then.assets.push_back({.file = asset.file, .kind = asset.kind});
        changed.push_back(std::move(asset));
    }
    now.report.assets = std::move(changed);
    now.dependencies.clear();
    for (const std::string& file : revision.stored_files()) {
        const std::optional<AssetKind> kind = kind_of(file);
        if (kind && !tree.files().exists(file) && !tree.is_excluded(file) && &tree.project_of(file) == now.project)
            then.assets.push_back({.file = file, .kind = *kind});
    }

    const ProjectCheck checker(*now.project, tiers, revision, cache);
    parallel_for(then.assets.size(), [&](std::size_t i) {
        then.assets[i] = checker.check(then.assets[i].file, then.assets[i].kind).report;
    });
    cache.trim();
    Baseline baseline;
    record_assets(then, now.project->config(), baseline);
    return baseline;
}

}  // namespace drawcost
