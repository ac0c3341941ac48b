#include "tools/cli/checking.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>

#include "estimator/platform/os.h"
#include "models/base/names.h"

#include "tools/cli/progress.h"
#include "tools/report/check_formats.h"

namespace drawcost {
namespace {

std::string usual_cache_folder() {
    if (std::string own = environment_variable("DRAWCOST_CACHE_DIR"); !own.empty()) return own;
    if (const std::string caches = environment_variable("XDG_CACHE_HOME"); !caches.empty()) return caches + "/drawcost";
    const std::string home = environment_variable("HOME");
    return home.empty() ? "" : home + "/.cache/drawcost";
}

}  // namespace

void CheckOptions::declare(Options& options) {
    options.list("--tier", "TIER", request.tiers, "Only this tier; all of them by default");
    options.text("--cache-dir", "FOLDER", cache_folder,
                 "Where results are kept; $DRAWCOST_CACHE_DIR or ~/.cache/drawcost by default");
    options.list("--allow-folder", "FOLDER", allowed_folders,
                 "Read files here too, outside the project; $DRAWCOST_ALLOW_FOLDERS lists more");
}

Boundary CheckOptions::boundary(const Session& session) const {
    Boundary boundary = Boundary::around(request.paths);
    if (baseline) boundary.allow_named(*baseline);
    for (const std::string& folder : session.model_folders) boundary.allow_named(folder);
    for (const std::string& folder : allowed_folders) boundary.allow(folder);
    constexpr char separator = std::filesystem::path::preferred_separator == '/' ? ':' : ';';  // As in PATH.
    const std::string more = environment_variable("DRAWCOST_ALLOW_FOLDERS");
    for (const std::string_view folder : split(more, separator)) boundary.allow(std::string(folder));
    return boundary;
}

ResultCache CheckOptions::open_cache(const Session& session, const Boundary& boundary) const {
    const std::string folder = session.no_cache ? "" : cache_folder.value_or(usual_cache_folder());
    if (folder.empty() || !change_may_have_filled(folder, boundary)) return ResultCache(folder);
    session.err.line(
        {fmt::format("{}: the cache was not used: git tracks files there, or a link leads elsewhere", folder)});
    return ResultCache();
}

std::vector<ProjectReport> CheckOptions::run(const Session& session, ProjectTree& tree, ResultCache& cache) const {
    ProgressLine line(session, "files");
    CheckRequest shown = request;
    shown.progress = [&](std::size_t done, std::size_t total) { line.show(done, total); };
    return check_projects(shown, tree, cache);
}

std::string baseline_file(const std::optional<std::string>& named, const ProjectReport& part,
                          const std::vector<ProjectReport>& parts) {
    if (!named) return part.project->config().baseline;
    for (const ProjectReport& other : parts)
        if (&other != &part && !other.report.assets.empty() && !part.report.assets.empty())
            throw InputError({*named}, fmt::format("one baseline cannot serve the two projects in {} and {}",
                                                   part.project->config().folder, other.project->config().folder));
    return *named;
}

std::set<std::string> inputs_of(const CheckOptions& given, const std::vector<ProjectReport>& parts) {
    std::set<std::string> files;
    for (const ProjectReport& part : parts) {
        const Config& config = part.project->config();
        files.insert({config.file.path, baseline_file(given.baseline, part, parts)});
        files.insert(config.frames.begin(), config.frames.end());
        for (const std::string& model : part.project->catalog().user_files()) files.insert(model);
        for (const std::vector<Dependency>& dependencies : part.dependencies)
            for (const Dependency& dependency : dependencies) files.insert(dependency.path);
    }
    files.erase("");
    return files;
}

Report joined_report(std::vector<ProjectReport> parts) {
    Report whole = std::move(parts.front().report);
    for (ProjectReport& part : std::span(parts).subspan(1)) append_report(whole, std::move(part.report));
    sort_assets(whole);
    return whole;
}

ExitCode report_faults(const Report& report, const Session& session) {
    std::set<std::string> shown;  // A broken header is one fault, however many shaders include it.
    for (const AssetReport& asset : report.assets)
        for (const ReadFault& fault : asset.faults)
            if (const InputError error(fault.where, fault.reason); shown.insert(error.what()).second)
                session.report(error);
    if (!shown.empty()) return ExitCode::bad_input;
    return totals_of(report).errors > 0 ? ExitCode::findings : ExitCode::ok;
}

void OutputOptions::declare(Options& options) {
    options.text("-o,--output", "FILE", file, "Write the results here, in place of standard output");
    options.flag("--exit-zero", exit_zero, "Exit 0 on findings; a file that cannot be read still gives 2");
}

ExitCode OutputOptions::deliver(const Report& report, const Session& session) const {
    const ExitCode code = report_faults(report, session);
    std::ostringstream text;
    write_check(report, session.format, file ? Terminal(text, false) : session.out);
    if (file) replace_file(*file, text.view(), Durability::none);
    return exit_zero && code == ExitCode::findings ? ExitCode::ok : code;
}

}  // namespace drawcost
