#include <fmt/core.h>

#include <memory>
#include <set>

#include "base/files/path.h"
#include "base/process/os.h"
#include "tools/cli/options/checking.h"
#include "tools/cli/output/output_guard.h"
#include "tools/report/check/check_formats.h"
#include "tools/report/check/depfile.h"

namespace drawcost::inline cli {
namespace {

struct Arguments : CheckOptions {
    OutputOptions output;
    std::optional<std::string> depfile;
    bool no_baseline = false;
    bool update_baseline = false;
};

void refuse_conflicts(const Arguments& given) {
    const CheckRequest& request = given.request;
    if (given.update_baseline && (request.only_changed || !request.tiers.empty() || request.shard.count > 1))
        throw InputError(
            {}, "--update-baseline records every tier of the working tree; leave out --staged, --tier and --shard");
    if (given.no_baseline && (request.baseline || given.update_baseline))
        throw InputError({}, "--no-baseline cannot go with --baseline or --update-baseline");
    if (given.depfile && !given.output.file) throw InputError({}, "--depfile needs --output, which is its target");
    if (given.depfile && absolute_path(*given.depfile) == absolute_path(*given.output.file))
        throw InputError({}, "--depfile and --output name the same file");
}

/// A file that does not exist is left out, since it would make every build run the check again. So is a folder that
/// the build writes to; the others are there so that a new file is checked.
std::set<std::string> prerequisites(const Arguments& given, std::set<std::string> inputs, const CheckJob& job) {
    const std::set<std::string> written{absolute_path(*given.output.file + "/.."),
                                        absolute_path(*given.depfile + "/..")};
    inputs.insert(job.tree().sources().begin(), job.tree().sources().end());
    const bool is_absolute = is_absolute_path(*given.output.file);
    std::set<std::string> names;
    for (const std::string& input : inputs)
        if (FileSource().exists(input) && !written.contains(absolute_path(input)) && file_name(input) != ".git")
            names.insert(is_absolute ? absolute_path(input) : normal_path(input));
    return names;
}

void report_update(const BaselineUpdate& update, const Session& session) {
    const std::string removed =
        update.removed == 0 ? "" : fmt::format("; removed {} gone or excluded", with_commas(update.removed));
    session.err.line({fmt::format("Recorded {} {} in {}{}.", with_commas(update.recorded),
                                  update.recorded == 1 ? "file" : "files", update.file, removed)});
}

ExitCode run(const Arguments& given, const Session& session) {
    refuse_conflicts(given);
    const std::unique_ptr<CheckJob> job = given.run(session);
    const std::set<std::string> inputs = given.output.file ? job->inputs() : std::set<std::string>();
    for (const std::optional<std::string>& output : {given.output.file, given.depfile})
        if (output) guard_output(*output, inputs, job->files().boundary());
    if (given.update_baseline)
        for (const BaselineUpdate& update : job->update_baselines()) report_update(update, session);
    if (!given.no_baseline) job->apply_baselines();
    const Report report = job->finish();
    if (given.depfile)
        replace_file(*given.depfile,
                     depfile_text(*given.output.file, prerequisites(given, inputs, *job),
                                  given.output.exit_code(report) != ExitCode::ok),
                     Durability::none);
    return given.output.deliver(report, session);
}

Action declare(Options& options) {
    const auto given = std::make_shared<Arguments>();
    options.arguments("PATH", given->request.paths, 0, -1, "Files and folders; the working folder by default");
    options.flag("--staged", given->request.only_changed, "Check what git would commit, and whatever it affects");
    given->declare(options);
    options.text("--baseline", "FILE", given->request.baseline,
                 "Fail only on what is worse than in this file; drawcost-baseline.json by default");
    options.flag("--update-baseline", given->update_baseline, "Record today's costs and findings in the baseline");
    options.flag("--no-baseline", given->no_baseline, "Show the findings that the baseline accepts too");
    options.each(
        "--shard", "K/N", [given](const std::string& text) { given->request.shard = Shard::parse(text); },
        "Check the Kth of N parts; `drawcost merge` joins their JSON");
    given->output.declare(options);
    options.text("--depfile", "FILE", given->depfile, "List the files that the output depends on, for Make or Ninja");
    return [given](const Session& session) { return run(*given, session); };
}

}  // namespace

extern const Command check_command{
    .name = "check",
    .summary = "Hold a project's shaders, models, textures and frames to the budgets of its tiers",
    .description =
        "Prices each file on every device of each tier of the nearest drawcost.toml, and reports what breaks a rule or "
        "a budget. Exits 1 on a finding of severity error. While a baseline exists, only what is new or worse than in "
        "it counts. Results are cached by content.",
    .examples =
        {
            {"Check the whole project", "drawcost check"},
            {"One folder, at one tier", "drawcost check shaders --tier low"},
            {"Only what git would commit, as a pre-commit hook does", "drawcost check --staged"},
            {"Accept today's findings, and fail only on new ones", "drawcost check --update-baseline"},
            {"For a code-scanning service", "drawcost check --format sarif --output drawcost.sarif"},
            {"One half of the work, for `drawcost merge`",
             "drawcost check --shard 1/2 --exit-zero --format json --output shards/1.json"},
        },
    .formats = check_formats,
    .declare = declare};

}  // namespace drawcost::inline cli
