#include <algorithm>
#include <memory>

#include "rules/check/revision.h"
#include "rules/rule.h"
#include "tools/cli/checking.h"
#include "tools/report/check_formats.h"
#include "tools/report/saved_results.h"

namespace drawcost {
namespace {

struct Arguments : CheckOptions {
    std::vector<std::string> words;
};

ExitCode run(Arguments given, const Session& session) {
    std::vector<std::string>& paths = given.request.paths;
    paths = given.words;
    std::optional<std::string> revision_name;
    if (!given.baseline && !paths.empty() && (paths[0].ends_with(".json") || !FileSource().exists(paths[0]))) {
        const std::string against = paths[0];
        paths.erase(paths.begin());
        if (against.ends_with(".json"))
            given.baseline = against;
        else
            revision_name = against;
    }
    if (paths.empty()) paths = {"."};
    const Snapshot files(given.boundary(session));
    std::optional<Snapshot> revision;
    if (revision_name) revision = Snapshot::revision(paths[0], *revision_name, files.boundary());
    given.request.may_be_empty = true;  // Every asset may have been removed.

    ProjectTree tree(files, session.model_folders);
    ResultCache cache = given.open_cache(session, files.boundary());
    std::vector<ProjectReport> parts = given.run(session, tree, cache);
    std::ranges::transform(paths, paths.begin(), absolute_path);
    for (ProjectReport& part : parts) {
        if (!revision && part.report.assets.empty() && parts.size() > 1) continue;
        const std::string file = baseline_file(given.baseline, part, parts);
        if (!revision && !files.exists(file))
            throw InputError({file},
                             "no such file; record it with 'drawcost check --update-baseline', or name a git revision");
        const Baseline before =
            revision ? baseline_at(*revision, given.request.tiers, tree, cache, part) : read_baseline(files.read(file));
        apply_baseline(before, part.project->config(), part.report);
        add_removed_assets(before, part.project->config(), paths, part.report);
    }
    Report report = joined_report(std::move(parts));
    // The table of changes says it already.
    for (AssetReport& asset : report.assets)
        std::erase_if(asset.findings, [](const Finding& finding) { return finding.rule == cost_regression_rule.name; });
    const ExitCode code = report_faults(report, session);
    if (session.format == "text")
        write_diff_text(report, session.out);
    else
        write_check(report, session.format, session.out);
    return code == ExitCode::bad_input ? code : ExitCode::ok;
}

Action declare(Options& options) {
    const auto given = std::make_shared<Arguments>();
    options.arguments(
        "AGAINST_AND_PATHS", given->words, 0, -1,
        "A git revision or a baseline (.json), then files and folders; the project's baseline by default");
    options.text("--baseline", "FILE", given->baseline, "Compare with this baseline, whatever its name");
    given->declare(options);
    return [given](const Session& session) { return run(*given, session); };
}

}  // namespace

extern const Command diff_command{
    .name = "diff",
    .summary = "Show how costs and findings changed since a baseline or a git revision",
    .description =
        "Checks the working tree, and lists each file whose cost or findings differ. Findings never fail it; `drawcost "
        "check` is the gate.",
    .examples =
        {
            {"Since the project's baseline", "drawcost diff"},
            {"Since the last commit", "drawcost diff HEAD"},
            {"A branch's shaders, as a comment for its review", "drawcost diff main shaders --format markdown"},
        },
    .formats = "text,json,markdown",
    .declare = declare};

}  // namespace drawcost
