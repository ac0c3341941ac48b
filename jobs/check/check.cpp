#include "jobs/check/check.h"

#include <algorithm>

#include "base/files/path.h"
#include "base/process/parallel.h"
#include "base/process/progress.h"
#include "base/text/names.h"
#include "estimator/estimate/art/engine_files.h"
#include "estimator/estimate/shader/shader_files.h"
#include "jobs/check/asset/check_asset.h"
#include "jobs/check/coverage.h"
#include "jobs/check/repeated_assets.h"
#include "jobs/check/run.h"
#include "project/files/checkout_digest.h"
#include "project/files/digest.h"
#include "project/files/unread_formats.h"

namespace drawcost::inline jobs {

std::string Run::whole_path(const std::string& path) const { return absolute_path(path, working_folder_); }

ProjectCheck& Run::checker(const Project& project) {
    if (const auto known = checkers_.find(&project); known != checkers_.end()) return known->second;
    return checkers_.try_emplace(&project, project, project.tiers(request_.tiers), tree_.files(), cache_).first->second;
}

void Run::enlist(const Project& project) {
    if (std::ranges::count(projects_, &project) > 0) return;
    checker(project);
    projects_.push_back(&project);
}

/// By a digest of the path, so that a file stays with one machine, and its cache, as the project grows.
bool Run::is_in_shard(const ProjectFile& file) {
    const Shard& shard = request_.shard;
    if (shard.count == 1) return true;
    const Config& config = file.project->config();
    // Machines may keep their checkouts in different places.
    shared_out_[relative_path(whole_path(file.path), working_folder_)] = digest_text(config.settings_text(file.path));
    // A folder's bundles are compared with each other.
    const std::string own = config.project_path(file.path);
    const std::string key = may_be_bundle_file(file.path) ? folder_of(own) : own;
    return std::cmp_equal(digest(key) % static_cast<unsigned>(shard.count), shard.index - 1);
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

std::vector<AssetFile> Run::assets_in(const std::string& folder) {
    std::vector<const Project*> projects{&tree_.project_of(folder)};
    std::vector<AssetFile> assets;
    for (const ProjectFile& file : tree_.list(folder)) {
        if (std::ranges::count(projects, file.project) == 0) projects.push_back(file.project);
        const std::optional<AssetKind> kind =
            file.why_unlisted.empty() ? kind_met_in_folder(file.path) : AssetKind::other;
        if (kind) assets.push_back({file, *kind});
        if (is_level(file.path, tree_.files())) assets.push_back({file, AssetKind::frame});
    }
    const std::string whole = absolute_path(folder);
    for (const Project* project : projects)
        for (const std::string& frame : project->config().frames)
            if (lies_in(whole_path(frame), whole)) assets.push_back({{frame, project}, AssetKind::frame});
    return assets;
}

void Run::add(const AssetFile& asset, bool is_named) {
    if (seen_.emplace(whole_path(asset.file.path), asset.kind).second) jobs_.push_back({asset, is_named});
}

/// A frame of another shard counts as seen, so that no shader brings it into this shard too.
void Run::add_if_in_shard(const AssetFile& asset) {
    enlist(*asset.file.project);
    if (is_in_shard(asset.file))
        add(asset);
    else if (asset.kind == AssetKind::frame)
        seen_.emplace(whole_path(asset.file.path), asset.kind);
}

void Run::run(std::span<Job> jobs) {
    for (const Job& job : jobs) checker(*job.asset.file.project);
    parallel_for_with_progress(jobs.size(), request_.progress, [&](std::size_t i) {
        Job& job = jobs[i];
        const auto& [file, kind] = job.asset;
        const ProjectCheck& own = checkers_.at(file.project);
        if (!file.why_unlisted.empty())
            job.result = {{.file = file.path, .kind = kind, .unpriced = std::string(file.why_unlisted)}};
        else if (!job.is_named || (is_engine_file(file.path) && kind != AssetKind::frame))
            job.result = check_if_asset(file.path, kind, own, tree_.files());
        if (job.is_named && job.result && job.result->report.kind == AssetKind::unused) job.result.reset();
        if (job.is_named && !job.result && (kind == AssetKind::frame || !is_level(file.path, tree_.files())))
            job.result = own.check(file.path, kind == AssetKind::other ? AssetKind::shader : kind);
    });
}

void Run::run_jobs() {
    run(std::span(jobs_).subspan(jobs_done_));
    std::erase_if(jobs_, [](const Job& job) { return !job.result; });
    jobs_done_ = jobs_.size();
}

std::vector<Run::Job> Run::dependents_among(std::vector<AssetFile> assets, const std::string& folder,
                                            const ChangeSet& changed) {
    std::set<AssetKind> kinds{AssetKind::shader, AssetKind::model, AssetKind::texture, AssetKind::frame};
    std::erase_if(kinds, [&](AssetKind kind) { return !may_depend_on(kind, changed); });
    std::erase_if(assets, [&](const AssetFile& asset) {
        return !kinds.contains(asset.kind) || seen_.contains({whole_path(asset.file.path), asset.kind});
    });
    for (const AssetFile& asset : assets) checker(*asset.file.project);
    for (const Job& job : jobs_) checker(*job.asset.file.project);
    const std::vector<ProjectFile>& all = tree_.list(folder);

    std::vector<Job> found;
    const auto search = [&] {
        std::vector<std::optional<bool>> verdicts(assets.size());
        parallel_for(assets.size(), [&](std::size_t i) {
            const auto& [file, kind] = assets[i];
            if (kind == AssetKind::texture) return;  // Its name tells sooner.
            if (const auto known = checkers_.at(file.project).known_dependencies(file.path, kind))
                verdicts[i] = changed.affects(*known);
        });
        std::vector<AssetFile> unknown;
        for (std::size_t i = 0; i < assets.size(); ++i) {
            if (!verdicts[i]) unknown.push_back(assets[i]);
            if (verdicts[i].value_or(false)) found.push_back({assets[i]});
        }
        for (AssetFile& asset : possible_dependents(changed, unknown, all, tree_.files()))
            found.push_back({std::move(asset)});
    };
    // The search hides behind the compiler's start-up, which is one thread's work.
    parallel_for(2, [&](std::size_t task) { task == 0 ? run_jobs() : search(); });
    run(found);
    std::erase_if(found, [&](const Job& job) { return !job.result || !changed.affects(job.result->dependencies); });
    return found;
}

void Run::keep(std::vector<Job> done) {
    for (Job& job : done)
        if (seen_.emplace(whole_path(job.path()), job.asset.kind).second) jobs_.push_back(std::move(job));
    jobs_done_ = jobs_.size();
}

std::string Run::search_folder(const ProjectFile& file) const {
    if (request_.only_changed) return tree_.files().root();
    const std::string& top = file.project->config().folder;
    if (!lies_in(whole_path(file.path), top)) return normal_path(file.path + "/..");
    return is_absolute_path(file.path) ? top : relative_path(top, working_folder_);
}

void Run::check_paths() {
    for (const std::string& path : request_.paths.empty() ? std::vector<std::string>{"."} : request_.paths) {
        const ProjectFile file{path, &tree_.project_of(path)};
        enlist(*file.project);
        if (tree_.files().is_folder(path)) {
            for (const AssetFile& asset : assets_in(path)) add_if_in_shard(asset);
            continue;
        }
        const bool is_unread = is_engine_file(path) && tree_.files().exists(path);
        const AssetKind fallback = extension_of(path) == ".toml" ? AssetKind::frame : AssetKind::shader;
        if (is_in_shard(file)) add({file, kind_of(path).value_or(is_unread ? AssetKind::other : fallback)}, true);
        const auto is_this = [&](const std::string& frame) { return whole_path(frame) == whole_path(path); };
        if (std::ranges::any_of(file.project->config().frames, is_this) || is_level(path, tree_.files()))
            add_if_in_shard({file, AssetKind::frame});
    }
    run_jobs();
    const auto is_asset = [this](const auto& shared) {
        return kind_by_content(shared.first, tree_.files()) || !may_be_unread_format(shared.first);
    };
    if (jobs_.empty() && std::ranges::none_of(shared_out_, is_asset) && !request_.may_be_empty)
        throw InputError({request_.paths.empty() ? "." : request_.paths.front()},
                         "holds no shader, model, texture or frame that is not hidden, ignored or excluded");
    check_named_headers();
}

/// A header is judged through the shaders that include it.
void Run::check_named_headers() {
    std::map<std::string, std::vector<std::size_t>> by_folder;
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
        const Job& job = jobs_[i];
        const AssetReport& report = job.result->report;
        const bool is_unknown =
            report.kind == AssetKind::shader && !report.is_priced() && !is_shader_file(job.path(), tree_.files());
        if (job.is_named && (report.kind == AssetKind::include || is_unknown) && tree_.files().exists(job.path()))
            by_folder[search_folder(job.asset.file)].push_back(i);
    }
    for (const auto& [folder, headers] : by_folder) {
        std::vector<std::string> paths;
        for (const std::size_t header : headers) paths.push_back(jobs_[header].path());
        keep(dependents_among(assets_in(folder), folder, ChangeSet(paths, tree_.files())));
        for (const std::size_t header : headers) {
            const std::string& path = jobs_[header].path();
            if (is_shader_file(path, tree_.files())) continue;
            const ChangeSet itself({&path, 1}, tree_.files());
            const auto includes_it = [&](const Job& job) {
                return job.path() != path && itself.affects(job.result->dependencies);
            };
            AssetReport& report = jobs_[header].result->report;
            if (std::ranges::any_of(jobs_, includes_it))
                report = {.file = path, .kind = AssetKind::include};
            else if (const std::string_view reason = unread_format_of(path, tree_.files()); !reason.empty())
                report = {.file = path, .kind = AssetKind::other, .unpriced = std::string(reason)};
            else if (report.unpriced.empty())
                report.faults = {{{path}, "is not a shader, model, texture or frame file, and no shader includes it"}};
        }
    }
}

/// A shader that passes only because a frame names it has no verdict until that frame is estimated.
void Run::check_deciding_frames() {
    std::vector<ProjectFile> frames;
    for (const Job& job : jobs_) {
        if (std::ranges::count(job.result->report.assumptions, budgeted_in_frame, &Assumption::kind) == 0) continue;
        for (const std::string& frame : checker(*job.asset.file.project).frames_naming(job.path()))
            frames.push_back({frame, job.asset.file.project});
    }
    for (const ProjectFile& frame : frames) add({frame, AssetKind::frame});
    run_jobs();
}

std::vector<ProjectReport> Run::finish() {
    std::vector<ProjectReport> reports;
    std::vector<Job*> order(jobs_.size());
    std::ranges::transform(jobs_, order.begin(), [](Job& job) { return &job; });
    std::ranges::sort(order, {}, [](const Job* job) { return std::tie(job->asset.file.path, job->asset.kind); });
    for (const Job* job : order) enlist(*job->asset.file.project);
    const Shard shard{request_.shard.index, request_.shard.count, run_digest()};
    for (const Project* project : projects_) {
        ProjectReport& part = reports.emplace_back(ProjectReport{.project = project});
        part.report = {std::string(drawcost_version()), std::string(built_in_model_digest()), shard,
                       checkers_.at(project).targets()};
        for (Job* job : order) {
            if (job->asset.file.project != project) continue;
            add_coverage_findings(project->config(), job->result->report);
            part.report.assets.push_back(std::move(job->result->report));
            part.dependencies.push_back(std::move(job->result->dependencies));
        }
        add_repeated_assets(project->config(), part.report.assets);
    }
    return reports;
}

std::vector<ProjectReport> check_projects(const CheckRequest& request, ProjectTree& tree, ResultCache& cache) {
    Run run(request, tree, cache);
    if (request.only_changed)
        run.check_changes();
    else
        run.check_paths();
    run.check_deciding_frames();
    run.account_for_headers();
    cache.trim();
    return run.finish();
}

}  // namespace drawcost::inline jobs
