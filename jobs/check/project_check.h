#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "jobs/check/cache.h"
#include "project/config/project.h"

namespace drawcost::inline jobs {

/// Checks single files of one project, through the cache.
class ProjectCheck {
public:
    /// `tiers` are the project's, or some of them, and may have other devices.
    ProjectCheck(const Project& project, std::vector<Tier> tiers, const Snapshot& files, ResultCache& cache);

    [[nodiscard]] std::vector<TargetSummary> targets() const;
    [[nodiscard]] const std::string& model() const { return model_; }
    /// Those of the project's `frames` that name `file`.
    [[nodiscard]] std::vector<std::string> frames_naming(const std::string& file) const;
    [[nodiscard]] std::string settings_digest(const std::string& file, AssetKind kind) const;
    /// Safe to call from several threads.
    [[nodiscard]] CheckedAsset check(const std::string& file, AssetKind kind) const;
    /// What `check` would ask of the files, where the cache can tell. Safe to call from several threads.
    [[nodiscard]] std::optional<std::vector<Dependency>> known_dependencies(const std::string& file,
                                                                            AssetKind kind) const;
    /// Something else about `file`, from the cache or else from `work`, which reads through the files that it is given.
    /// Safe to call from several threads.
    [[nodiscard]] std::string remembered(const std::string& file, const std::string& subject,
                                         const std::function<std::string(const Recorder&)>& work) const;

private:
    [[nodiscard]] bool is_in_frame(const std::string& file, AssetKind kind) const;
    [[nodiscard]] std::string key_of(const std::string& file, AssetKind kind, const std::string& settings) const;

    const Config* config_;
    const Catalog* catalog_;
    std::vector<Tier> tiers_;
    const Snapshot* files_;
    ResultCache* cache_;
    std::string model_;
    std::string shared_key_;
    std::map<std::string, std::vector<std::string>> frames_by_path_;  ///< By the project path that they name.
};

}  // namespace drawcost::inline jobs
