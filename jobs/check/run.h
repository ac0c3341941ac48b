#pragma once

// One check on its way. check.cpp chooses the files of paths, and changes.cpp those of a commit.
// headers.cpp then accounts for the pieces of shaders.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "jobs/check/check.h"
#include "jobs/check/commit/dependents.h"
#include "jobs/check/project_check.h"

namespace drawcost::inline jobs {

class Run {
public:
    Run(const CheckRequest& request, ProjectTree& tree, ResultCache& cache)
        : request_(request), tree_(tree), cache_(cache), working_folder_(absolute_path(".")) {}

    void check_paths();
    void check_changes();
    void check_deciding_frames();
    void account_for_headers();
    [[nodiscard]] std::vector<ProjectReport> finish();

private:
    struct Job {
        AssetFile asset;
        bool is_named = false;
        std::optional<CheckedAsset> result;  ///< Stays empty for a file that is no asset after all.

        [[nodiscard]] const std::string& path() const { return asset.file.path; }
    };

    [[nodiscard]] std::string whole_path(const std::string& path) const;
    ProjectCheck& checker(const Project& project);
    /// Gives it a report, which a project that is only searched for dependents does not get.
    void enlist(const Project& project);
    [[nodiscard]] bool is_in_shard(const ProjectFile& file);
    [[nodiscard]] std::string run_digest() const;

    /// What a check of the folder covers, with the listed frames in it.
    [[nodiscard]] std::vector<AssetFile> assets_in(const std::string& folder);
    void add(const AssetFile& asset, bool is_named = false);
    void add_if_in_shard(const AssetFile& asset);
    void run_jobs();
    void run(std::span<Job> jobs);

    /// Checks those of `assets` that are no jobs yet and may ask about a changed file, and returns those that do.
    /// They lie in `folder`. Waiting jobs run meanwhile.
    [[nodiscard]] std::vector<Job> dependents_among(std::vector<AssetFile> assets, const std::string& folder,
                                                    const ChangeSet& changed);
    void keep(std::vector<Job> done);
    /// Where to look for the shaders that include `file`.
    [[nodiscard]] std::string search_folder(const ProjectFile& file) const;
    void check_named_headers();

    [[nodiscard]] std::vector<std::string> changed_paths() const;
    [[nodiscard]] std::vector<std::string> judged_anew(const Project& project, const ChangeSet& changed,
                                                       const Snapshot& before);
    [[nodiscard]] std::vector<std::string> headers_in_reach(const Snapshot& before);

    const CheckRequest& request_;
    ProjectTree& tree_;
    ResultCache& cache_;
    std::string working_folder_;
    std::vector<const Project*> projects_;
    std::map<const Project*, ProjectCheck> checkers_;
    std::set<std::pair<std::string, AssetKind>> seen_;
    std::map<std::string, std::string> shared_out_;  ///< The files of all the shards, with digests of their settings.
    std::vector<Job> jobs_;
    std::size_t jobs_done_ = 0;
};

}  // namespace drawcost::inline jobs
