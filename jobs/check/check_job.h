#pragma once

// A check from start to end: what `check`, `diff`, `report` and the library all run.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jobs/check/check.h"

namespace drawcost::inline jobs {

struct CheckSetup {
    CheckRequest request;
    std::vector<std::string> model_folders;
    std::vector<std::string> allowed_folders;  ///< Readable, though outside the project.
    std::string cache_folder;                  ///< Empty for no cache.
};

struct BaselineUpdate {
    std::string file;
    std::size_t recorded = 0;
    std::size_t removed = 0;
};

/// Each step throws InputError for a configuration, a baseline or a repository that is at fault.
class CheckJob {
public:
    /// Prices and judges the files.
    explicit CheckJob(CheckSetup setup);
    CheckJob(const CheckJob&) = delete;
    CheckJob& operator=(const CheckJob&) = delete;

    /// Records the results in each project's baseline.
    std::vector<BaselineUpdate> update_baselines();
    /// Leaves what is new or worse than in each project's baseline. False when none has one.
    bool apply_baselines();
    /// The same against a git revision, or else against baselines that must exist, with the assets that were removed.
    void compare(const std::optional<std::string>& revision);
    /// All the projects' results as one. Nothing else may be asked after it.
    [[nodiscard]] Report finish();

    /// The files that it read, with those that were looked for and not found.
    [[nodiscard]] std::set<std::string> inputs() const;
    /// What the user should know of how it ran.
    [[nodiscard]] std::vector<std::string> notices() const;

    [[nodiscard]] std::vector<ProjectReport>& parts() { return parts_; }
    [[nodiscard]] const Snapshot& files() const { return files_; }
    [[nodiscard]] const ProjectTree& tree() const { return tree_; }
    [[nodiscard]] ResultCache& cache() { return cache_; }

private:
    [[nodiscard]] bool is_idle(const ProjectReport& part) const {
        return part.report.assets.empty() && parts_.size() > 1;
    }
    [[nodiscard]] std::string baseline_file(const ProjectReport& part) const;
    [[nodiscard]] std::vector<std::string> absolute_paths() const;
    bool apply_outer_baseline(ProjectReport& part);

    CheckSetup setup_;
    Snapshot files_;
    ProjectTree tree_;
    bool cache_is_suspect_;
    ResultCache cache_;
    std::vector<ProjectReport> parts_;
    bool applied_baselines_ = false;
};

}  // namespace drawcost::inline jobs
