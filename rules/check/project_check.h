#pragma once

#include <functional>
#include <map>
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
    /// Those of the project's `frames` that name `file`.
    [[nodiscard]] std::vector<std::string> frames_naming(const std::string& file) const;
    /// Safe to call from several threads.
    [[nodiscard]] CheckedAsset check(const std::string& file, AssetKind kind) const;
    /// Something else about `file`, from the cache or else from `work`, which reads through the files that it is given.
    /// Safe to call from several threads.
    [[nodiscard]] std::string remembered(const std::string& file, const std::string& subject,
                                         const std::function<std::string(const Recorder&)>& work) const;

private:
    const Config* config_;
    const Catalog* catalog_;
    std::vector<Tier> tiers_;
    const Snapshot* files_;
    ResultCache* cache_;
    std::string model_;
    std::string shared_key_;
    std::map<std::string, std::vector<std::string>> frames_by_path_;  ///< By the project path that they name.
};

}  // namespace drawcost
