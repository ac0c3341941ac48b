#include "jobs/check/check_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/files/path.h"
#include "estimator/import/engine/unity/pipeline.h"
#include "jobs/check/baseline/apply_baseline.h"
#include "jobs/check/baseline/baseline_file.h"
#include "jobs/check/baseline/revision.h"
#include "project/files/digest.h"
#include "rules/rule.h"

namespace drawcost::inline jobs {
namespace {

Snapshot snapshot_for(const CheckSetup& setup) {
    const CheckRequest& request = setup.request;
    Boundary boundary = Boundary::around(request.paths);
    if (request.baseline) boundary.allow_named(*request.baseline);
    for (const std::string& folder : setup.model_folders) boundary.allow_named(folder);
    for (const std::string& folder : setup.allowed_folders) boundary.allow(folder);
    for (const std::string& folder : unity::editor_homes()) boundary.allow(folder);
    return request.only_changed ? Snapshot::staged(request.paths.empty() ? "" : request.paths.front(), boundary)
                                : Snapshot::working_tree(request.paths, boundary);
}

}  // namespace

CheckJob::CheckJob(CheckSetup setup)
    : setup_(std::move(setup)),
      files_(snapshot_for(setup_)),
      tree_(files_, setup_.model_folders),
      cache_is_suspect_(!setup_.cache_folder.empty() && change_may_have_filled(setup_.cache_folder, files_.boundary())),
      cache_(cache_is_suspect_ ? "" : setup_.cache_folder),
      parts_(check_projects(setup_.request, tree_, cache_)) {}

/// One that is named cannot serve several projects, whose paths would be confused.
std::string CheckJob::baseline_file(const ProjectReport& part) const {
    const std::optional<std::string>& named = setup_.request.baseline;
    if (!named) return part.project->config().baseline;
    for (const ProjectReport& other : parts_)
        if (&other != &part && !other.report.assets.empty() && !part.report.assets.empty())
            throw InputError({*named}, fmt::format("one baseline cannot serve the two projects in {} and {}",
                                                   part.project->config().folder, other.project->config().folder));
    return *named;
}

std::vector<std::string> CheckJob::absolute_paths() const {
    std::vector<std::string> paths = setup_.request.paths;
    if (paths.empty()) paths = {"."};
    std::ranges::transform(paths, paths.begin(), [](const std::string& path) { return absolute_path(path); });
    return paths;
}

std::vector<BaselineUpdate> CheckJob::update_baselines() {
    std::vector<BaselineUpdate> updates;
    for (const ProjectReport& part : parts_) {
        if (is_idle(part)) continue;
        const std::string file = baseline_file(part);
        files_.boundary().require(file);
        if (files_.is_outside_checkout(file))
            throw InputError({file}, "lies outside this checkout, and was left alone");
        const Config& config = part.project->config();
        Baseline baseline = files_.exists(file) ? salvage_baseline(files_.read(file)) : Baseline();
        std::size_t removed = forget_absent_assets(absolute_paths(), config, files_, baseline);
        removed += record_assets(part.report, config, files_, baseline);
        write_baseline(file, baseline);
        updates.push_back({file, baseline.assets.size(), removed});
    }
    return updates;
}

/// A folder that gets a drawcost.toml of its own keeps its entries until it has a baseline of its own too.
bool CheckJob::apply_outer_baseline(ProjectReport& part) {
    const Config& own = part.project->config();
    for (const Config* inner = &own; !inner->file.path.empty() && !is_root_folder(inner->folder);) {
        const std::string above = inner->file.resolve("..");
        if (!files_.boundary().is_in_project(above)) break;
        const Config& outer = tree_.project_of(above).config();
        inner = &outer;
        if (outer.file.path.empty() || !files_.exists(outer.baseline)) continue;
        const std::string start = in_folder(relative_path(own.folder, outer.folder), "");
        const Baseline whole = read_baseline(files_.read(outer.baseline));
        Baseline baseline;
        for (const auto& [key, entry] : whole.assets)
            if (key.starts_with(start)) baseline.assets[key.substr(start.size())] = entry;
        if (baseline.assets.empty()) continue;
        History history(outer.baseline, "", *part.project, tree_, cache_);
        apply_baseline(baseline, history, tree_, cache_, part);
        return true;
    }
    return false;
}

bool CheckJob::apply_baselines() {
    applied_baselines_ = true;
    bool has_any = false;
    for (ProjectReport& part : parts_) {
        if (is_idle(part)) continue;
        const std::string file = baseline_file(part);
        if (!files_.exists(file)) {
            if (!setup_.request.baseline && !part.project->config().names_baseline) {
                has_any = apply_outer_baseline(part) || has_any;
                continue;
            }
            if (files_.is_on_disk(file)) throw InputError({file}, "no such file; --update-baseline writes it");
        }
        History history(file, "", *part.project, tree_, cache_);
        apply_baseline(read_baseline(files_.read(file)), history, tree_, cache_, part);
        has_any = true;
    }
    return has_any;
}

void CheckJob::compare(const std::optional<std::string>& revision) {
    const std::vector<std::string>& given = setup_.request.paths;
    std::optional<Snapshot> then;
    if (revision) then = Snapshot::revision(given.empty() ? "." : given.front(), *revision, files_.boundary());
    for (ProjectReport& part : parts_) {
        if (!then && is_idle(part)) continue;
        const std::string file = baseline_file(part);
        if (!then && !files_.exists(file) && !setup_.request.baseline && apply_outer_baseline(part)) continue;
        if (!then && !files_.exists(file))
            throw InputError({file},
                             "no such file; record it with 'drawcost check --update-baseline', or name a git revision");
        const Baseline before =
            then ? baseline_at(*then, setup_.request.tiers, tree_, cache_, part) : read_baseline(files_.read(file));
        History history(file, then ? then->tree() : "", *part.project, tree_, cache_);
        apply_baseline(before, history, tree_, cache_, part);
        add_removed_assets(before, absolute_paths(), files_, part);
        // The list of changes, with what was added and removed, says these already.
        for (AssetReport& asset : part.report.assets)
            std::erase_if(asset.findings, [](const Finding& f) {
                return f.rule == cost_regression_rule.name ||
                       (f.rule == baseline_not_applied_rule.name && f.subject == may_be_renamed);
            });
    }
}

Report CheckJob::finish() {
    Report whole = std::move(parts_.front().report);
    for (ProjectReport& part : std::span(parts_).subspan(1)) append_report(whole, std::move(part.report));
    sort_assets(whole);
    // A baseline decides which findings a shard keeps.
    const std::optional<std::string>& named = setup_.request.baseline;
    if (whole.shard.count > 1 && !applied_baselines_) whole.shard.run += "-no-baseline";
    if (whole.shard.count > 1 && named) whole.shard.run += file_digest_text(files_.read(*named).text());
    return whole;
}

std::set<std::string> CheckJob::inputs() const {
    std::set<std::string> files;
    for (const ProjectReport& part : parts_) {
        const Config& config = part.project->config();
        files.insert({config.file.path, baseline_file(part)});
        files.insert(config.frames.begin(), config.frames.end());
        for (const std::string& model : part.project->catalog().user_files()) files.insert(model);
        for (const std::vector<Dependency>& dependencies : part.dependencies)
            for (const Dependency& dependency : dependencies)
                if (dependency.question != Dependency::Question::project) files.insert(dependency.path);
    }
    files.erase("");
    return files;
}

std::vector<std::string> CheckJob::notices() const {
    std::vector<std::string> lines;
    if (cache_is_suspect_)
        lines.push_back(setup_.cache_folder +
                        ": the cache was not used: git tracks files there, or a link leads elsewhere");
    for (const ProjectReport& part : parts_) {
        const std::string file = setup_.request.baseline.value_or(part.project->config().baseline);
        if (!files_.is_on_disk(file) && FileSource().exists(file))
            lines.push_back(file + " has changes that are not staged, and so do not count; 'git add' stages them");
    }
    for (const std::string& fault : files_.git_faults())
        lines.push_back("only the disk was read, so files that are tracked and yet ignored were not checked: " + fault);
    return lines;
}

}  // namespace drawcost::inline jobs
