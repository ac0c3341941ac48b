#include "tools/cli/options/checking.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "base/files/disk.h"
#include "base/files/path.h"
#include "base/files/path_syntax.h"
#include "base/process/os.h"
#include "base/text/names.h"
#include "tools/report/check/check_formats.h"

namespace drawcost::inline cli {
namespace {

std::string usual_cache_folder() {
    if (std::string own = environment_variable("DRAWCOST_CACHE_DIR"); !own.empty()) return path_from_user(own);
    std::string caches = environment_variable("XDG_CACHE_HOME");
    if (caches.empty()) caches = user_caches_folder();
    return caches.empty() ? "" : in_folder(normal_path(caches), "drawcost");
}

}  // namespace

void CheckOptions::declare(Options& options) {
    options.list("--tier", "TIER", request.tiers, "Only this tier; all of them by default");
    options.text("--cache-dir", "FOLDER", cache_folder,
                 "Where results are kept; $DRAWCOST_CACHE_DIR, or else drawcost among the user's caches");
    options.list("--allow-folder", "FOLDER", allowed_folders,
                 "Read files here too, outside the project; $DRAWCOST_ALLOW_FOLDERS lists more");
}

std::unique_ptr<CheckJob> CheckOptions::run(const Session& session) const {
    CheckSetup setup{request, session.model_folders, allowed_folders,
                     session.no_cache ? "" : cache_folder.value_or(usual_cache_folder())};

    const std::string more = environment_variable("DRAWCOST_ALLOW_FOLDERS");
    for (const std::string_view folder : split(more, path_list_separator))
        setup.allowed_folders.push_back(path_from_user(std::string(folder)));
    setup.request.progress = session.counting("files");
    auto job = std::make_unique<CheckJob>(std::move(setup));
    for (const std::string& notice : job->notices()) session.err.line({notice});
    return job;
}

ExitCode report_faults(const Report& report, const Session& session) {
    std::set<std::string> shown;  // A broken header is one fault, however many shaders include it.
    for (const AssetReport& asset : report.assets)
        for (const ReadFault& fault : asset.faults)
            if (const InputError error(fault.where, fault.reason); shown.insert(error.what()).second)
                session.report(error);
    return shown.empty() ? ExitCode::ok : ExitCode::bad_input;
}

void OutputOptions::declare(Options& options) {
    options.text("-o,--output", "FILE", file, "Write the results here, in place of standard output");
    options.flag("--exit-zero", exit_zero, "Exit 0 on findings; a file that cannot be read still gives 2");
}

ExitCode OutputOptions::exit_code(const Report& report) const {
    const Totals totals = totals_of(report);
    if (totals.unread > 0) return ExitCode::bad_input;
    return totals.errors > 0 && !exit_zero ? ExitCode::findings : ExitCode::ok;
}

ExitCode OutputOptions::deliver(const Report& report, const Session& session) const {
    report_faults(report, session);
    std::ostringstream text;
    write_check(report, session.format, file ? Terminal(text, false) : session.out);
    if (file) replace_file(*file, text.view(), Durability::none);
    return exit_code(report);
}

}  // namespace drawcost::inline cli
