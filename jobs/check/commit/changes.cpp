// Chooses the assets whose result a commit may change, so that the hook finds what a full check would.

#include <algorithm>

#include "base/files/disk.h"
#include "base/files/path.h"
#include "base/process/parallel.h"
#include "jobs/check/asset/check_asset.h"
#include "jobs/check/baseline/baseline_file.h"
#include "jobs/check/commit/engine_links.h"
#include "jobs/check/coverage.h"
#include "jobs/check/run.h"

namespace drawcost::inline jobs {
namespace {

/// One that cannot be read has no entries; applying it reports why.
Baseline entries_in(const std::string& file, const Snapshot& files) {
    try {
        return read_baseline(files.read(file));
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace

std::vector<std::string> Run::changed_paths() const {
    const Snapshot& files = tree_.files();
    std::vector<std::string> changed;
    for (const std::string& path : request_.paths) {
        if (files.is_folder(path)) continue;
        if (!files.exists(path)) throw InputError({path}, "no such file in git; was it added?");
        changed.push_back(path);
    }
    // pre-commit names the plain files of a commit, and neither links, submodules nor what it deletes.
    const bool names_only_files = !changed.empty() && changed.size() == request_.paths.size();
    for (std::string& path : files.changed()) {
        if (!names_only_files || !files.exists(path) || files.is_folder(path) || is_link(path) ||
            repository_of(path) != repository_of(files.root()))
            changed.push_back(std::move(path));
    }
    return changed;
}

/// The files and folders that did not change themselves, and are now held to something else.
std::vector<std::string> Run::judged_anew(const Project& project, const ChangeSet& changed, const Snapshot& before) {
    const Config& config = project.config();
    const auto is_changed = [&](const std::string& path) { return changed.holds(path); };
    const auto has_change = [&](const std::string& folder) {
        return std::ranges::any_of(changed.paths(), [&](auto& path) { return lies_in(path, changed.key_of(folder)); });
    };
    if (is_changed(config.file.resolve(std::string(config_file_name))) ||
        std::ranges::any_of(config.file.model_folders(), has_change))
        return {config.folder};

    std::vector<std::string> paths;
    if (const std::string file = request_.baseline.value_or(config.baseline); is_changed(file)) {
        const Baseline old = entries_in(file, before);
        const Baseline now = entries_in(file, tree_.files());
        for (const auto& [key, entry] : old.assets) {
            const auto same = now.assets.find(key);
            if (same != now.assets.end() && same->second == entry) continue;
            const std::string asset = asset_of_key(key, config).file;
            if (!tree_.files().exists(asset) && !before.exists(asset)) return {config.folder};  // It may have moved.
            paths.push_back(asset);
        }
    }
    // A shader that a frame stops naming is held to a budget of its own again.
    if (std::ranges::any_of(config.frames, is_changed)) {
        const ProjectCheck earlier(project, {}, before, cache_);
        for (const AssetFile& asset : assets_in(config.file.resolve(".")))
            if (earlier.frames_naming(asset.file.path).empty() !=
                checker(project).frames_naming(asset.file.path).empty())
                paths.push_back(asset.file.path);
    }
    return paths;
}

/// The headers that may have lost the last priced shader that included them.
std::vector<std::string> Run::headers_in_reach(const Snapshot& before) {
    std::vector<ProjectFile> shaders;
    for (const Job& job : jobs_)
        if (job.asset.kind == AssetKind::shader) shaders.push_back(job.asset.file);
    for (const std::string& path : tree_.files().changed())
        if (kind_of(path) == AssetKind::shader && !tree_.files().exists(path) && !tree_.is_excluded(path))
            shaders.push_back({path, &tree_.project_of(path)});
    std::erase_if(shaders, [&](const ProjectFile& file) { return !before.exists(file.path); });

    std::map<const Project*, ProjectCheck> earlier;
    for (const ProjectFile& file : shaders)
        if (!earlier.contains(file.project))
            earlier.try_emplace(file.project, *file.project, file.project->tiers(request_.tiers), before, cache_);
    std::vector<std::vector<Dependency>> reads(shaders.size());
    parallel_for(shaders.size(), [&](std::size_t i) {
        if (auto old = check_if_asset(shaders[i].path, AssetKind::shader, earlier.at(shaders[i].project), before))
            reads[i] = std::move(old->dependencies);
    });

    std::set<std::string> headers;
    for (const std::vector<Dependency>& dependencies : reads)
        for (const Dependency& dependency : dependencies)
            if (dependency.was_read()) headers.insert(dependency.path);
    for (const Job& job : jobs_)
        for (const Dependency& dependency : job.result->dependencies)
            if (job.result->report.is_priced()) headers.erase(dependency.path);
    return {headers.begin(), headers.end()};
}

void Run::check_changes() {
    const Snapshot& files = tree_.files();
    enlist(tree_.project_of(request_.paths.empty() ? "." : request_.paths.front()));
    const std::vector<std::string> paths = changed_paths();
    if (paths.empty()) return;
    const ChangeSet changed(paths, files);
    const Snapshot before = files.before_change();

    std::vector<AssetFile> assets = assets_in(files.root());
    if (!is_absolute_path(files.root()) && files.root() != ".")
        for (AssetFile& asset : assets) asset.file.path = relative_path(whole_path(asset.file.path), working_folder_);
    std::vector<std::string> within(request_.paths.size());
    std::ranges::transform(request_.paths, within.begin(), [](const std::string& path) { return absolute_path(path); });
    if (std::ranges::any_of(request_.paths, [&](const std::string& path) { return files.is_folder(path); }))
        std::erase_if(assets,
                      [&](const AssetFile& asset) { return !lies_in_any(whole_path(asset.file.path), within); });

    std::vector<std::string> more;
    std::set<const Project*> projects;
    for (const AssetFile& asset : assets)
        if (projects.insert(asset.file.project).second)
            std::ranges::move(judged_anew(*asset.file.project, changed, before), std::back_inserter(more));
    for (const std::string& path : paths)  // Without it, its folder belongs to another project.
        if (file_name(path) == config_file_name) more.push_back(absolute_path(path + "/.."));
    std::ranges::move(used_anew(paths, files, before), std::back_inserter(more));
    const auto add_all_in = [&](const ChangeSet& wanted) {
        for (const AssetFile& asset : assets)
            if (!wanted.paths().empty() && wanted.holds(asset.file.path)) add_if_in_shard(asset);
    };
    add_all_in(changed);
    add_all_in(ChangeSet(more, files));

    std::vector<Job> dependents = dependents_among(assets, files.root(), changed);
    std::erase_if(dependents, [this](const Job& job) { return !is_in_shard(job.asset.file); });
    keep(std::move(dependents));
    add_all_in(ChangeSet(headers_in_reach(before), files));
    run_jobs();
}

}  // namespace drawcost::inline jobs
