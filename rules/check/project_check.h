#pragma once

#include <set>
#include <string>
#include <vector>

#include "rules/check/cache.h"
#include "rules/project.h"

namespace drawcost {

/// Checks single files of one project, through the cache.
class ProjectCheck {
public:
    /// `tier_names` is empty for all tiers. Throws InputError for an unknown one.
    ProjectCheck(const Project& project, const std::vector<std::string>& tier_names, const Snapshot& files,
                 ResultCache& cache);

    [[nodiscard]] std::vector<TargetSummary> targets() const;
    /// Safe to call from several threads.
    [[nodiscard]] CheckedAsset check(const std::string& file, AssetKind kind) const;

private:
    const Config* config_;
    const Catalog* catalog_;
    std::vector<Tier> tiers_;
    const Snapshot* files_;
    ResultCache* cache_;
    std::string model_;
    std::string shared_key_;
    std::set<std::string> in_frames_;  ///< Project paths of what the project's frame files name.
};

}  // namespace drawcost
