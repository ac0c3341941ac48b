#include <fmt/core.h>

#include <memory>
#include <set>

#include "estimator/platform/os.h"
#include "rules/check/digest.h"
#include "tools/cli/checking.h"
#include "tools/cli/output_guard.h"
#include "tools/report/check_formats.h"
#include "tools/report/saved_results.h"

namespace drawcost {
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
    if (given.no_baseline && (given.baseline || given.update_baseline))
        throw InputError({}, "--no-baseline cannot go with --baseline or --update-baseline");
    if (given.depfile && !given.output.file) throw InputError({}, "--depfile needs --output, which is its target");
    if (given.depfile && absolute_path(*given.depfile) == absolute_path(*given.output.file))
        throw InputError({}, "--depfile and --output name the same file");
}

std::string make_escaped(const std::string& path) {
    std::string safe;
    for (const char letter : absolute_path(path)) {
        if (letter == '\n') throw InputError({path}, "a depfile cannot name a file with a line break in its name");
        if (letter == ' ' || letter == '#') safe += '\\';
        safe.append(letter == '$' ? 2 : 1, letter);
    }
    return safe;
}

/// A file that does not exist is left out, since it would make every build run the check again.
void write_depfile(const Arguments& given, const std::set<std::string>& files) {
    std::string text = make_escaped(*given.output.file) + ":";
    for (const std::string& file : files)
        if (FileSource().exists(file)) text += " \\\n  " + make_escaped(file);
    replace_file(*given.depfile, text + "\n", Durability::none);
}

void update_baseline(const std::string& file, const ProjectReport& part, const Snapshot& files,
                     const Session& session) {
    files.boundary().require(file);
    const Config& config = part.project->config();
    Baseline baseline = files.exists(file) ? read_baseline(files.read(file)) : Baseline();
    forget_absent_assets(config, baseline);
    record_assets(part.report, config, baseline);
    replace_file(file, baseline_text(baseline));
    const std::size_t count = baseline.assets.size();
    session.err.line({fmt::format("Recorded {} {} in {}.", with_commas(count), count == 1 ? "file" : "files", file)});
}

ExitCode run(const Arguments& given, const Session& session) {
    refuse_conflicts(given);
    const CheckRequest& request = given.request;
    const Boundary boundary = given.boundary(session);
    const Snapshot files = request.only_changed
                               ? Snapshot::staged(request.paths.empty() ? "" : request.paths.front(), boundary)
                               : Snapshot(boundary);
    ProjectTree tree(files, session.model_folders);
    ResultCache cache = given.open_cache(session, files.boundary());
    std::vector<ProjectReport> parts = given.run(session, tree, cache);
    const std::set<std::string> inputs = given.output.file ? inputs_of(given, parts) : std::set<std::string>();
    for (const std::optional<std::string>& output : {given.output.file, given.depfile})
        if (output) guard_output(*output, inputs, boundary);
    for (ProjectReport& part : parts) {
        if (given.no_baseline || (part.report.assets.empty() && parts.size() > 1)) continue;
        const std::string file = baseline_file(given.baseline, part, parts);
        if (given.update_baseline) update_baseline(file, part, files, session);
        if (given.baseline && !given.update_baseline && !files.exists(file) && files.is_on_disk(file))
            throw InputError({file}, "no such file; --update-baseline writes it");
        if (given.baseline || files.exists(file))
            apply_baseline(read_baseline(files.read(file)), part.project->config(), part.report);
    }
    if (given.depfile) write_depfile(given, inputs);
    Report report = joined_report(std::move(parts));
    // A baseline decides which findings a shard keeps.
    if (given.no_baseline && request.shard.count > 1) report.shard.run += "-no-baseline";
    if (given.baseline && request.shard.count > 1) report.shard.run += digest_text(files.read(*given.baseline).text());
    return given.output.deliver(report, session);
}

Action declare(Options& options) {
    const auto given = std::make_shared<Arguments>();
    options.arguments("PATH", given->request.paths, 0, -1, "Files and folders; the working folder by default");
    options.flag("--staged", given->request.only_changed,
                 "Check what git would commit, and the shaders and models that use it");
    given->declare(options);
    options.text("--baseline", "FILE", given->baseline,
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

}  // namespace drawcost
