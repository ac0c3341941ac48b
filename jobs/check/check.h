#pragma once

// The library's front door for checking projects.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jobs/check/cache.h"
#include "jobs/check/report.h"
#include "project/files/project_tree.h"

namespace drawcost::inline jobs {

struct CheckRequest {
    std::vector<std::string> paths;  ///< Files and folders; empty for the working folder, or for all that changed.
    std::vector<std::string> tiers;  ///< Empty for all.
    Shard shard;
    /// Of a folder, check only the assets whose result may differ for what the snapshot lists as changed. A named file
    /// counts as changed.
    bool only_changed = false;
    std::optional<std::string> baseline;  ///< In place of each project's own.
    /// Otherwise folders with nothing to check are an InputError, since a wrong path would pass. A change may be empty.
    bool may_be_empty = false;
    /// Told how many of the files are done, from any thread.
    std::function<void(std::size_t done, std::size_t total)> progress;
};

struct ProjectReport {
    const Project* project = nullptr;
    Report report;
    std::vector<std::vector<Dependency>> dependencies;  ///< For each of the report's assets.
};

/// One result for each project that the paths reach, and always one at least. A file that cannot be read has a fault
/// in its entry; InputError is for a configuration that is at fault.
[[nodiscard]] std::vector<ProjectReport> check_projects(const CheckRequest& request, ProjectTree& tree,
                                                        ResultCache& cache);

}  // namespace drawcost::inline jobs
