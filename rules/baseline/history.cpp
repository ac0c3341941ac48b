#include "rules/baseline/history.h"

#include <fmt/core.h>

#include "models/base/names.h"
#include "rules/check/check_asset.h"
#include "rules/check/project_check.h"

namespace drawcost {
namespace {

/// A baseline that was recorded further back than this many commits of an asset's own files is not searched for.
constexpr int most_commits = 20;
/// Keeps git's command line short.
constexpr std::size_t most_paths = 64;

}  // namespace

class History::Revision {
public:
    Revision(Snapshot files, const Project& today, std::vector<std::string> model_folders, ResultCache& cache)
        : files_(std::move(files)),
          tree_(files_, std::move(model_folders)),
          with_todays_settings_(today, today.tiers(), files_, cache) {
        try {
            const Project& then = tree_.project_of(today.file().resolve("."));
            with_own_settings_.emplace(then, then.tiers(), files_, cache);
        } catch (const InputError&) {
            return;  // Today's drawcost cannot read those settings, so only today's can match.
        }
    }

    [[nodiscard]] const Snapshot& files() const { return files_; }

    /// With the settings that have this digest, or else with today's where it is empty.
    [[nodiscard]] std::optional<CheckedAsset> price(const AssetReport& asset, const std::string& settings) const {
        if (!files_.exists(asset.file)) return std::nullopt;
        for (const ProjectCheck* checker :
             {&with_todays_settings_, with_own_settings_ ? &*with_own_settings_ : nullptr}) {
            if (checker == nullptr ||
                (!settings.empty() && checker->settings_digest(asset.file, asset.kind) != settings))
                continue;
            CheckedAsset priced = checker->check(asset.file, asset.kind);
            if (priced.report.is_priced()) return priced;
        }
        return std::nullopt;
    }

private:
    Snapshot files_;
    ProjectTree tree_;
    ProjectCheck with_todays_settings_;
    std::optional<ProjectCheck> with_own_settings_;
};

History::History(std::string baseline_file, std::string revision, const Project& project, const ProjectTree& tree,
                 ResultCache& cache)
    : baseline_file_(std::move(baseline_file)), project_(&project), tree_(&tree), cache_(&cache) {
    if (!revision.empty()) likely_commits_ = {std::move(revision)};
}

History::~History() = default;

std::vector<std::string> History::commits_of(const std::vector<std::string>& files, int most) const {
    const std::string repository = repository_of(project_->config().folder);
    std::vector<std::string> arguments{"rev-list", fmt::format("--max-count={}", most), "HEAD", "--"};
    const std::size_t bare = arguments.size();
    for (const std::string& file : files)
        if (const std::string whole = absolute_path(file); lies_in(whole, repository) && arguments.size() < most_paths)
            arguments.push_back(whole.substr(in_folder(repository, "").size()));
    if (repository.empty() || arguments.size() == bare) return {};
    try {
        const std::string listing = run_git(repository, arguments);
        const std::vector<std::string_view> commits = split(listing, '\n');
        return {commits.begin(), commits.end()};
    } catch (const InputError&) {
        return {};  // It has no commit yet.
    }
}

std::vector<std::string> History::likely_commits() {
    const std::scoped_lock lock(mutex_);
    if (!likely_commits_) {
        likely_commits_ = commits_of({baseline_file_}, 1);
        if (!repository_of(project_->config().folder).empty()) likely_commits_->emplace_back("HEAD");
    }
    return *likely_commits_;
}

History::Revision* History::at(const std::string& commit) {
    const std::scoped_lock lock(mutex_);
    const auto [known, is_new] = revisions_.try_emplace(commit);
    try {
        if (is_new)
            known->second = std::make_unique<Revision>(
                Snapshot::revision(project_->file().resolve("."), commit, tree_->files().boundary()), *project_,
                tree_->model_folders(), *cache_);
    } catch (const InputError&) {
        return nullptr;
    }
    return known->second.get();
}

std::string History::former_text(const std::string& file) {
    for (const std::string& commit : likely_commits())
        if (const Revision* revision = at(commit); revision != nullptr && revision->files().exists(file))
            return revision->files().text_or_nothing(file);
    return {};
}

std::optional<AssetReport> History::price_again(const AssetReport& recorded, std::span<const Dependency> dependencies) {
    const auto search = [&](const std::vector<std::string>& commits) -> std::optional<AssetReport> {
        for (const std::string& commit : commits) {
            const Revision* revision = at(commit);
            std::optional<CheckedAsset> then =
                revision ? revision->price(recorded, recorded.provenance.settings) : std::nullopt;
            if (then && has_recorded_content(*then, recorded)) return std::move(then->report);
        }
        return std::nullopt;
    };
    if (std::optional<AssetReport> found = search(likely_commits())) return found;
    std::vector<std::string> files{recorded.file, baseline_file_, project_->file().path};
    for (const Dependency& dependency : dependencies)
        if (dependency.was_read()) files.push_back(dependency.path);
    std::erase(files, "");
    return search(commits_of(files, most_commits));
}

std::optional<AssetReport> History::price_unrecorded(const AssetReport& asset) {
    const std::vector<std::string> commits = likely_commits();
    const Revision* revision = commits.size() > 1 ? at(commits.front()) : nullptr;
    std::optional<CheckedAsset> then = revision ? revision->price(asset, "") : std::nullopt;
    return then ? std::optional(std::move(then->report)) : std::nullopt;
}

bool has_recorded_content(const CheckedAsset& asset, const AssetReport& recorded) {
    if (asset.report.provenance.content == recorded.provenance.content) return true;
    if (asset.report.kind == AssetKind::texture || asset.report.provenance.model == recorded.provenance.model)
        return false;
    // A later release may read a model's import file, which an earlier one did not.
    std::vector<Dependency> fewer = asset.dependencies;
    std::erase_if(fewer, [](const Dependency& dependency) {
        const std::string subject = dependency.path.substr(0, dependency.path.rfind('.'));
        return is_import_file(dependency.path) && kind_of(subject) == AssetKind::model;
    });
    return content_digest(fewer) == recorded.provenance.content;
}

}  // namespace drawcost
