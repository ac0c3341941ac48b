#include <memory>

#include "estimator/platform/find_files.h"
#include "tools/cli/checking.h"
#include "tools/cli/output_guard.h"
#include "tools/report/check_formats.h"
#include "tools/report/saved_results.h"

namespace drawcost {
namespace {

struct Arguments {
    std::vector<std::string> paths;
    OutputOptions output;
};

ExitCode run(const Arguments& given, const Session& session) {
    std::vector<Report> parts;
    std::set<std::string> inputs;
    for (const FoundFile& file :
         find_files(given.paths, [](const std::string& path) { return extension_of(path) == ".json"; })) {
        parts.push_back(read_saved_report(FileSource().read(file.path)));
        inputs.insert(file.path);
    }
    if (given.output.file) guard_output(*given.output.file, inputs, Boundary::around({*given.output.file}));
    if (parts.empty()) throw InputError({given.paths.front()}, "holds no .json results");
    return given.output.deliver(merge_reports(std::move(parts)), session);
}

Action declare(Options& options) {
    const auto given = std::make_shared<Arguments>();
    options.arguments("RESULT", given->paths, 1, -1, "What `drawcost check --format json` wrote, or folders of it");
    given->output.declare(options);
    return [given](const Session& session) { return run(*given, session); };
}

}  // namespace

extern const Command merge_command{
    .name = "merge",
    .summary = "Join the results of shards into those of one check, in any format",
    .description = "Reads what `drawcost check --format json` wrote, and exits as one check of all the files would.",
    .examples =
        {
            {"Judge two shards together", "drawcost merge shards/1.json shards/2.json"},
            {"A folder of results, as a comment for a review", "drawcost merge shards --format markdown"},
        },
    .formats = check_formats,
    .declare = declare};

}  // namespace drawcost
