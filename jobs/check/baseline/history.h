#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jobs/check/cache.h"
#include "project/files/project_tree.h"

namespace drawcost::inline jobs {

/// What git holds of the files that a baseline was recorded from. It runs git only when asked, and outside a
/// repository it has no answers. Safe to share between threads.
class History {
public:
    /// Those files are at `revision`, if one is given, and otherwise most likely in the baseline's last commit.
    History(std::string baseline_file, std::string revision, const Project& project, const ProjectTree& tree,
            ResultCache& cache);
    ~History();

    /// Of a file that is gone. Empty when git lacks it too.
    [[nodiscard]] std::string former_text(const std::string& file);

    /// Finds the content and the settings that `recorded` came from, and prices them with today's model.
    /// `dependencies` are the asset's today, whose commits are searched.
    [[nodiscard]] std::optional<AssetReport> price_again(const AssetReport& recorded,
                                                         std::span<const Dependency> dependencies);
    /// For an asset of which the baseline has no cost: today's price of what it was in the baseline's last commit.
    [[nodiscard]] std::optional<AssetReport> price_unrecorded(const AssetReport& asset);
    /// The asset in each commit since the baseline's that touched what it reads, the oldest first.
    [[nodiscard]] std::vector<AssetReport> versions_since(const CheckedAsset& now);

private:
    class Revision;

    /// The newest first.
    [[nodiscard]] std::vector<std::string> commits_of(const std::vector<std::string>& files, int most,
                                                      const std::string& range = "HEAD") const;
    [[nodiscard]] std::vector<std::string> files_behind(const std::string& file,
                                                        std::span<const Dependency> dependencies) const;
    [[nodiscard]] std::vector<std::string> likely_commits();
    /// Null when git cannot give it.
    [[nodiscard]] Revision* at(const std::string& commit);

    std::string baseline_file_;
    const Project* project_;
    const ProjectTree* tree_;
    ResultCache* cache_;
    std::mutex mutex_;
    std::optional<std::vector<std::string>> likely_commits_;
    std::map<std::string, std::unique_ptr<Revision>> revisions_;
};

/// Whether `asset`, which was priced from `files`, has the content that `recorded` had.
[[nodiscard]] bool has_recorded_content(const CheckedAsset& asset, const AssetReport& recorded, const Snapshot& files);

}  // namespace drawcost::inline jobs
