// What a change reaches through the links of an engine's project.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "estimator/asset/engine.h"
#include "jobs/check/report.h"
#include "project/files/change_set.h"

namespace drawcost::inline jobs {

class EngineLinks {
public:
    EngineLinks(const ChangeSet& changed, const Snapshot& files);

    /// Whether the asset may read a changed file. What it asks for when it is checked decides.
    [[nodiscard]] bool may_affect(const std::string& path, AssetKind kind) const;

private:
    const ChangeSet* changed_;
    std::set<std::string> users_;  ///< By their keys, as are the next.
    std::set<std::string> used_;
    std::map<std::string, Engine> with_new_settings_;  ///< The folders of projects.
};

/// The files that did not change, and that the game now uses in another way.
[[nodiscard]] std::vector<std::string> used_anew(std::span<const std::string> changed, const Snapshot& files,
                                                 const Snapshot& before);

}  // namespace drawcost::inline jobs
