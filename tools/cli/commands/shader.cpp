#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "estimator/platform/find_files.h"
#include "estimator/price_shader_files.h"
#include "tools/cli/command.h"
#include "tools/cli/shader_options.h"
#include "tools/cli/workspace.h"
#include "tools/report/shader_report.h"

namespace drawcost {
namespace {

struct ShaderArguments {
    std::vector<std::string> paths;
    std::vector<std::string> gpus;
    ShaderJob job;
    bool compare = false;
};

/// A mistyped name would otherwise pass for a value that was given.
bool report_unused_uniforms(const Session& session, const ShaderJob& job, std::span<const PricedShaderFile> files) {
    std::map<std::string, double> unused = job.pricing.assumed;
    for (const PricedShaderFile& file : files) {
        if (file.error) return false;
        for (const std::vector<ShaderCost>& costs : file.costs)
            for (const std::string& name : costs.front().assumed_uniforms) unused.erase(name);
    }
    for (const auto& [name, value] : unused)
        session.report(InputError({}, fmt::format("--assume {}: no shader reads a uniform of that name", name)));
    return !unused.empty();
}

ExitCode run(const ShaderArguments& arguments, Session& session) {
    std::vector<std::string> paths;
    for (const FoundFile& found : find_files(arguments.paths, is_shader_path)) paths.push_back(found.path);
    if (paths.empty()) throw InputError({arguments.paths.front()}, "holds no shaders");
    const Workspace workspace(session, arguments.paths.front());
    std::vector<PricedShaderFile> files = price_shader_files(paths, workspace.gpus(arguments.gpus), arguments.job);

    bool failed = report_unused_uniforms(session, arguments.job, files);
    for (PricedShaderFile& file : files) {
        if (file.file.include_only && std::ranges::find(arguments.paths, file.path) != arguments.paths.end())
            file.error = InputError({file.path}, "has no entry point; price a shader that includes it");
        if (file.error) session.report(*file.error);
        failed |= file.error.has_value();
    }
    if (session.format == "json")
        write_shaders_json(session.out.stream(), files);
    else if (arguments.compare)
        print_shader_comparison(session.out, files);
    else
        print_shaders(session.out, files,
                      [](const std::string& path) { return std::string(FileSource().read(path).text()); });
    return failed ? ExitCode::bad_input : ExitCode::ok;
}

Action declare(Options& options) {
    const auto arguments = std::make_shared<ShaderArguments>();
    ShaderJob& job = arguments->job;
    options.arguments("FILE", arguments->paths, 1, -1, "Shaders, or folders of them");
    options.list("--gpu", "GPU", arguments->gpus, "Price for this GPU; by default, for those of the tiers");
    declare_shader_options(options, job);
    options.flag("--lines", job.pricing.lines, "Show the source with the cycles of each line");
    options.flag("--program", job.one_program, "Link a vertex and a fragment shader, dropping unread varyings");
    options.flag("--compare", arguments->compare, "One table, with each file's change from the first");
    return [arguments](Session& session) { return run(*arguments, session); };
}

}  // namespace

extern const Command shader_command{.name = "shader",
                                    .summary = "Cycles for each unit of a GPU, registers and occupancy",
                                    .examples =
                                        "  drawcost shader lit.frag --gpu mali-g52 --gpu mali-g78\n"
                                        "  drawcost shader blur.frag --assume taps=9 --lines\n"
                                        "  drawcost shader old.frag new.frag --compare\n"
                                        "  drawcost shader lit.vert lit.frag --program",
                                    .declare = declare};

}  // namespace drawcost
