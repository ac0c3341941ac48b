#include <memory>

#include "tools/cli/options/checking.h"
#include "tools/report/check/check_formats.h"

namespace drawcost::inline cli {
namespace {

struct Arguments : CheckOptions {
    std::vector<std::string> words;
};

ExitCode run(Arguments given, const Session& session) {
    std::vector<std::string>& paths = given.request.paths;
    paths = given.words;
    std::optional<std::string> revision_name;
    if (!given.request.baseline && !paths.empty() && (paths[0].ends_with(".json") || !FileSource().exists(paths[0]))) {
        const std::string against = paths[0];
        paths.erase(paths.begin());
        if (against.ends_with(".json"))
            given.request.baseline = against;
        else
            revision_name = against;
    }
    given.request.may_be_empty = true;  // Every asset may have been removed.
    const std::unique_ptr<CheckJob> job = given.run(session);
    job->compare(revision_name);
    const Report report = job->finish();
    const ExitCode code = report_faults(report, session);
    if (session.format == "text")
        write_diff_text(report, session.out);
    else
        write_check(report, session.format, session.out);
    return code;
}

Action declare(Options& options) {
    const auto given = std::make_shared<Arguments>();
    options.arguments(
        "AGAINST_AND_PATHS", given->words, 0, -1,
        "A git revision or a baseline (.json), then files and folders; the project's baseline by default");
    options.text("--baseline", "FILE", given->request.baseline, "Compare with this baseline, whatever its name");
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

}  // namespace drawcost::inline cli
