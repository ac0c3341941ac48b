#include <memory>
#include <sstream>

#include "base/files/path.h"
#include "base/process/os.h"
#include "tools/cli/options/checking.h"
#include "tools/cli/output/output_guard.h"
#include "tools/report/overview/overview_report.h"

namespace drawcost::inline cli {
namespace {

struct Arguments : CheckOptions {
    std::optional<std::string> output;
    std::optional<std::string> since;
    bool no_baseline = false;
    bool no_advice = false;
};

using Writer = void (*)(const Overview&, std::ostream&);

Writer writer_for(const std::string& file) {
    const std::string extension = extension_of(file);
    if (extension == ".html" || extension == ".htm") return write_overview_html;
    if (extension == ".md") return write_overview_markdown;
    if (extension == ".json") return write_overview_json;
    throw InputError({file}, "--output takes a name that ends in .html, .md or .json");
}

ExitCode run(const Arguments& given, const Session& session) {
    if (given.no_baseline && given.request.baseline) throw InputError({}, "--no-baseline cannot go with --baseline");
    if (given.since && (given.no_baseline || given.request.baseline))
        throw InputError({},
                         "--since takes the place of the baseline, so it cannot go with --baseline or --no-baseline");
    const Writer write = given.output ? writer_for(*given.output) : nullptr;
    const std::unique_ptr<CheckJob> job = given.run(session);
    if (given.output) guard_output(*given.output, job->inputs(), job->files().boundary());
    const Overview overview =
        make_overview(*job, {given.request.tiers, !given.no_advice, write == write_overview_html, !given.no_baseline,
                             given.since, session.counting("frames and tiers")});
    const ExitCode code = report_faults(overview.check, session);

    if (write) {
        std::ostringstream text;
        write(overview, text);
        replace_file(*given.output, text.view(), Durability::none);
    }
    if (session.format == "json")
        write_overview_json(overview, session.out.stream());
    else if (session.format == "markdown")
        write_overview_markdown(overview, session.out.stream());
    else
        print_overview(overview, session.out);
    return code;
}

Action declare(Options& options) {
    const auto given = std::make_shared<Arguments>();
    options.arguments("PATH", given->request.paths, 0, -1, "Files and folders; the working folder by default");
    options.text("-o,--output", "FILE", given->output, "Write the report here, as .html, .md or .json");
    given->declare(options);
    options.text("--baseline", "FILE", given->request.baseline,
                 "Show the changes since this file; drawcost-baseline.json by default");
    options.text("--since", "REVISION", given->since,
                 "Show the changes since this git revision, in place of the baseline");
    options.flag("--no-baseline", given->no_baseline, "Show the findings that the baseline accepts too");
    options.flag("--no-advice", given->no_advice, "Leave out the priced fixes, which take most of the time");
    return [given](const Session& session) { return run(*given, session); };
}

}  // namespace

extern const Command report_command{
    .name = "report",
    .summary = "One page that says whether each tier fits its devices, and what to fix",
    .description =
        "Runs a check, estimates each frame at each tier, and ranks fixes by what they save. The HTML page is one file "
        "that needs no server. Findings never fail it.",
    .examples =
        {
            {"A page with pictures, to send to a lead", "drawcost report --output report.html"},
            {"A quick summary of one tier", "drawcost report --tier low --no-advice --format markdown"},
        },
    .formats = "text,json,markdown",
    .declare = declare};

}  // namespace drawcost::inline cli
