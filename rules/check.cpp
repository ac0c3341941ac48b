#include "rules/check.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <map>
#include <set>

#include "estimator/import/shader/stages.h"
#include "estimator/platform/find_files.h"
#include "estimator/platform/parallel.h"
#include "estimator/platform/path_text.h"
#include "models/base/names.h"
#include "rules/check/check_asset.h"
#include "rules/check/checkout_digest.h"
#include "rules/check/dependents.h"
#include "rules/check/digest.h"
#include "rules/check/project_check.h"

namespace drawcost {
namespace {

struct Job {
    ProjectFile file;
    AssetKind kind = AssetKind::shader;
    bool is_named = false;
    CheckedAsset result;
};

class Run {
public:
    Run(const CheckRequest& request, ProjectTree& tree, ResultCache& cache)
        : request_(request), tree_(tree), cache_(cache), working_folder_(absolute_path(".")) {}

    void check_paths();
    void check_changes();
    void refuse_unpriced_stages();
    void check_deciding_frames();
    [[nodiscard]] std::vector<ProjectReport> finish();

private:
    [[nodiscard]] std::string whole_path(const std::string& path) const {
        return (std::filesystem::path(working_folder_) / path).lexically_normal().generic_string();
    }
    ProjectCheck& checker(const Project& project);
    [[nodiscard]] bool is_in_shard(const ProjectFile& file);
    [[nodiscard]] std::string run_digest() const;
    void add(const ProjectFile& file, std::optional<AssetKind> kind, bool is_named = false);
    void add_frame(const ProjectFile& frame);
    void add_if_listed_frame(const ProjectFile& file);
    void add_folder(const std::string& folder);
    [[nodiscard]] std::string search_folder(const ProjectFile& file) const;
    [[nodiscard]] std::vector<ProjectFile> files_in(const std::string& folder);
    void run_jobs();
    void check_named_headers();
    /// Returns those of `changed` that a shader or model does bring in, as absolute paths.
    std::set<std::string> check_dependents(const std::vector<std::string>& changed, const std::string& folder,
                                           bool sharded);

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

ProjectCheck& Run::checker(const Project& project) {
    const auto [found, is_new] = checkers_.try_emplace(&project, project, request_.tiers, tree_.files(), cache_);
    if (is_new) projects_.push_back(&project);
    return found->second;
}

/// By a digest of the path, so that a file stays with one machine, and its cache, as the project grows.
bool Run::is_in_shard(const ProjectFile& file) {
    const Shard& shard = request_.shard;
    if (shard.count == 1) return true;
    const Config& config = file.project->config();
    // Machines may keep their checkouts in different places.
    shared_out_[std::filesystem::path(whole_path(file.path)).lexically_proximate(working_folder_).generic_string()] =
        digest_text(config.settings_text(file.path));
    return std::cmp_equal(digest(config.project_path(file.path)) % static_cast<unsigned>(shard.count), shard.index - 1);
}

std::string Run::run_digest() const {
    if (request_.shard.count == 1) return {};
    std::set<std::string> tiers;
    for (const std::string& tier : request_.tiers) tiers.insert(lower_case(tier));
    std::string text = request_.only_changed ? "staged\n" : "\n";
    for (const std::string& tier : tiers) text.append(tier).append("\n");
    std::set<std::string> paths;
    for (const auto& [path, settings] : shared_out_) {
        text.append(path).append("\n").append(settings);
        paths.insert(path);
    }
    return digest_text(text + checkout_digest(paths, tree_.files()));
}

void Run::add(const ProjectFile& file, std::optional<AssetKind> kind, bool is_named) {
    if (kind && seen_.emplace(whole_path(file.path), *kind).second) jobs_.push_back({file, *kind, is_named});
}

/// One of another shard counts as seen, so that no shader brings it into this shard too.
void Run::add_frame(const ProjectFile& frame) {
    if (is_in_shard(frame))
        add(frame, AssetKind::frame);
    else
        seen_.emplace(whole_path(frame.path), AssetKind::frame);
}

void Run::add_if_listed_frame(const ProjectFile& file) {
    const auto is_this = [&](const std::string& frame) { return whole_path(frame) == whole_path(file.path); };
    if (std::ranges::any_of(file.project->config().frames, is_this)) add_frame(file);
}

/// Where to look for the shaders that include `file`.
std::string Run::search_folder(const ProjectFile& file) const {
    const std::string& top = file.project->config().folder;
    if (!lies_in(whole_path(file.path), top)) return normal_path(file.path + "/..");
    return std::filesystem::path(file.path).is_absolute()
               ? top
               : std::filesystem::path(top).lexically_proximate(working_folder_).string();
}

/// With those that only git holds.
std::vector<ProjectFile> Run::files_in(const std::string& folder) {
    std::vector<ProjectFile> all = tree_.list(folder);
    for (const std::string& stored : tree_.files().stored_files())
        if (!FileSource().exists(stored) && !tree_.is_excluded(stored))
            all.push_back({stored, &tree_.project_of(stored)});
    return all;
}

void Run::add_folder(const std::string& folder) {
    std::vector<const Project*> projects{&tree_.project_of(folder)};
    std::vector<ProjectFile> files = tree_.list(folder);
    const std::string whole = absolute_path(folder);
    for (const std::string& stored : tree_.files().stored_files())
        if (lies_in(whole_path(stored), whole) && !tree_.is_excluded(stored))
            files.push_back({stored, &tree_.project_of(stored)});
    for (const ProjectFile& file : files) {
        const std::optional<AssetKind> kind = kind_of(file.path);
        if (!kind || (!tree_.files().is_on_disk(file.path) && !tree_.files().exists(file.path))) continue;
        if (std::ranges::count(projects, file.project) == 0) projects.push_back(file.project);
        if (is_in_shard(file)) add(file, kind);
    }
    for (const Project* project : projects) {
        checker(*project);
        for (const std::string& frame : project->config().frames)
            if (lies_in(whole_path(frame), whole)) add_frame({frame, project});
    }
}

void Run::run_jobs() {
    const std::span<Job> jobs = std::span(jobs_).subspan(jobs_done_);
    for (const Job& job : jobs) checker(*job.file.project);
    std::atomic<std::size_t> done = jobs_done_;
    parallel_for(jobs.size(), [&](std::size_t i) {
        jobs[i].result = checkers_.at(jobs[i].file.project).check(jobs[i].file.path, jobs[i].kind);
        if (request_.progress) request_.progress(++done, jobs_.size());
    });
    jobs_done_ = jobs_.size();
}

std::set<std::string> Run::check_dependents(const std::vector<std::string>& changed, const std::string& folder,
                                            bool sharded) {
    const std::size_t first = jobs_.size();
    std::vector<ProjectFile> dependents;
    // The search hides behind the compiler's start-up, which is one thread's work.
    const std::span<Job> waiting = std::span(jobs_).subspan(jobs_done_);
    for (const Job& job : waiting) checker(*job.file.project);
    parallel_for(2, [&](std::size_t task) {
        if (task == 0) {
            run_jobs();
            return;
        }
        dependents = possible_dependents(changed, files_in(folder), tree_.files());
    });
    for (const ProjectFile& file : dependents)
        if (tree_.files().exists(file.path) && (!sharded || is_in_shard(file))) add(file, kind_of(file.path));
    run_jobs();

    std::set<std::string> wanted;
    for (const std::string& path : changed) wanted.insert(whole_path(path));
    std::set<std::string> brought_in;
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
        bool depends = false;
        for (const Dependency& dependency : jobs_[i].result.dependencies) {
            const std::string path = whole_path(dependency.path);
            if (dependency.path == jobs_[i].file.path || !wanted.contains(path)) continue;
            brought_in.insert(path);
            depends = true;
        }
        if (i >= first && !depends) {  // It includes another file of the same name.
            seen_.erase({whole_path(jobs_[i].file.path), jobs_[i].kind});
            jobs_[i].file.project = nullptr;
        }
    }
    std::erase_if(jobs_, [](const Job& job) { return !job.file.project; });
    jobs_done_ = jobs_.size();
    return brought_in;
}

void Run::check_paths() {
    for (const std::string& path : request_.paths.empty() ? std::vector<std::string>{"."} : request_.paths) {
        const ProjectFile file{path, &tree_.project_of(path)};
        checker(*file.project);
        if (is_folder(path)) {
            add_folder(path);
        } else if (is_in_shard(file)) {
            add(file, kind_of(path).value_or(extension_of(path) == ".toml" ? AssetKind::frame : AssetKind::shader),
                true);
        }
        add_if_listed_frame(file);
    }
    if (jobs_.empty() && shared_out_.empty() && !request_.may_be_empty)
        throw InputError({request_.paths.empty() ? "." : request_.paths.front()},
                         "holds no shader, model, texture or frame that is not hidden, ignored or excluded");
    run_jobs();
    check_named_headers();
}

/// A header is judged through the shaders that include it.
void Run::check_named_headers() {
    std::map<std::string, std::vector<std::string>> headers;
    const auto may_be_header = [](const Job& job) {
        return job.is_named &&
               (job.result.report.kind == AssetKind::include ||
                (job.kind == AssetKind::shader && !kind_of(job.file.path) && !job.result.report.faults.empty()));
    };
    for (const Job& job : jobs_) {
        if (!may_be_header(job) || !tree_.files().exists(job.file.path)) continue;
        headers[search_folder(job.file)].push_back(job.file.path);
    }
    for (const auto& [folder, paths] : headers) {
        const std::set<std::string> included = check_dependents(paths, folder, false);
        for (Job& job : jobs_) {
            if (!may_be_header(job) || std::ranges::count(paths, job.file.path) == 0) continue;
            AssetReport& report = job.result.report;
            if (included.contains(whole_path(job.file.path)))
                report = {.file = job.file.path, .kind = AssetKind::include};
            else if (!kind_of(job.file.path))
                report.faults = {
                    {{job.file.path}, "is not a shader, model, texture or frame file, and no shader includes it"}};
        }
    }
}

void Run::check_changes() {
    const Snapshot& files = tree_.files();
    checker(tree_.project_of(request_.paths.empty() ? "." : request_.paths.front()));
    std::vector<std::string> changed;
    std::vector<std::string> folders;
    for (const std::string& path : request_.paths) {
        if (!is_folder(path) && !files.exists(path)) throw InputError({path}, "no such file in git; was it added?");
        (is_folder(path) ? folders : changed).push_back(is_folder(path) ? absolute_path(path) : path);
    }
    for (const std::string& path : files.changed()) {
        const auto holds = [&](const std::string& folder) { return lies_in(whole_path(path), folder); };
        // pre-commit names the files of a commit, but not those that it deletes.
        if (request_.paths.empty() || std::ranges::any_of(folders, holds) || (folders.empty() && !files.exists(path)))
            changed.push_back(path);
    }
    if (changed.empty()) return;

    for (const std::string& path : changed) {
        const ProjectFile file{path, &tree_.project_of(path)};
        add_if_listed_frame(file);
        if (tree_.is_excluded(path)) continue;
        const ConfigFile& config = file.project->file();
        const auto holds = [&](const std::string& folder) { return lies_in(whole_path(path), absolute_path(folder)); };
        if (std::filesystem::path(path).filename() == config_file_name)
            add_folder(std::filesystem::path(path).has_parent_path()
                           ? std::filesystem::path(path).parent_path().string()
                           : ".");
        else if (std::ranges::any_of(config.model_folders(), holds))
            add_folder(config.resolve("."));
        else if (files.exists(path) && is_in_shard(file))
            add(file, kind_of(path));
    }
    check_dependents(changed, files.root(), true);
}

/// A .frag with no entry point that nothing includes is a shader that was never priced, and not a header.
void Run::refuse_unpriced_stages() {
    std::map<std::string, std::vector<ProjectFile>> by_folder;
    for (const Job& job : jobs_)
        if (job.result.report.kind == AssetKind::include && stage_by_extension(job.file.path) &&
            checker(*job.file.project).frames_naming(job.file.path).empty())
            by_folder[search_folder(job.file)].push_back(job.file);
    std::set<std::string> unpriced;
    for (const auto& [folder, headers] : by_folder)
        for (const ProjectFile& file : never_included(headers, files_in(folder), tree_.files()))
            unpriced.insert(file.path);
    for (Job& job : jobs_) {
        if (!unpriced.contains(job.file.path)) continue;
        job.result.report.kind = AssetKind::shader;
        job.result.report.faults.push_back(
            {{job.file.path},
             "has no entry point, and no shader includes it; if your engine pastes it in, add it to 'exclude'"});
    }
}

/// A shader that passes only because a frame names it has no verdict until that frame is estimated.
void Run::check_deciding_frames() {
    std::vector<ProjectFile> frames;
    for (const Job& job : jobs_) {
        if (std::ranges::count(job.result.report.assumptions, budgeted_in_frame, &Assumption::kind) == 0) continue;
        for (const std::string& frame : checker(*job.file.project).frames_naming(job.file.path))
            frames.push_back({frame, job.file.project});
    }
    for (const ProjectFile& frame : frames) add(frame, AssetKind::frame);
    run_jobs();
}

std::vector<ProjectReport> Run::finish() {
    std::vector<ProjectReport> reports;
    std::vector<Job*> order(jobs_.size());
    std::ranges::transform(jobs_, order.begin(), [](Job& job) { return &job; });
    std::ranges::sort(order, {}, [](const Job* job) { return std::tie(job->file.path, job->kind); });
    const Shard shard{request_.shard.index, request_.shard.count, run_digest()};
    for (const Project* project : projects_) {
        ProjectReport& part = reports.emplace_back(ProjectReport{.project = project});
        part.report = {std::string(drawcost_version()), std::string(built_in_model_digest()), shard,
                       checkers_.at(project).targets()};
        for (Job* job : order) {
            if (job->file.project != project) continue;
            part.report.assets.push_back(std::move(job->result.report));
            part.dependencies.push_back(std::move(job->result.dependencies));
        }
    }
    return reports;
}

}  // namespace

std::vector<ProjectReport> check_projects(const CheckRequest& request, ProjectTree& tree, ResultCache& cache) {
    Run run(request, tree, cache);
    if (request.only_changed)
        run.check_changes();
    else
        run.check_paths();
    run.refuse_unpriced_stages();
    run.check_deciding_frames();
    cache.trim();
    return run.finish();
}

}  // namespace drawcost
