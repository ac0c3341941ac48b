#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "estimator/platform/find_files.h"
#include "estimator/price_shader_tiers.h"
#include "models/gpu.h"
#include "tools/cli/command.h"
#include "tools/cli/progress.h"
#include "tools/cli/shader_options.h"
#include "tools/cli/workspace.h"
#include "tools/report/shader_report.h"

namespace drawcost {
namespace {

struct ShaderArguments {
    std::vector<std::string> paths;
    std::vector<std::string> gpus;
    std::vector<std::string> tiers;
    ShaderJob job;
    bool compare = false;
    bool each_variant = false;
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

/// Likewise for a set of variants, which a file that does not use it leaves out.
bool report_unused_variants(const Session& session, const ShaderImportOptions& import,
                            std::span<const PricedShaderFile> files) {
    std::set<std::string_view> used;
    for (const std::string& define : import.defines) used.insert(keyword_name(define));
    for (const PricedShaderFile& file : files) {
        if (file.error) return false;
        for (const ShaderModule& module : file.file.modules)
            for (const std::string& keyword : module.keywords) used.insert(keyword_name(keyword));
    }
    bool any = false;
    for (const VariantAxis& axis : import.variants.axes) {
        if (std::ranges::any_of(axis.keywords, [&](const std::string& k) { return used.contains(keyword_name(k)); }))
            continue;
        session.report(
            InputError({}, fmt::format("--variant {}: no shader uses it", keyword_name(axis.keywords.back()))));
        any = true;
    }
    return any;
}

/// With --gpu, the project's settings that hold for all its tiers; otherwise those of each tier.
std::vector<ShaderTier> tiers_of(const std::string& path, const ShaderArguments& arguments,
                                 const Workspace& workspace) {
    std::vector<ShaderTier> tiers;
    const auto add = [&](const std::string& name, std::vector<const Gpu*> gpus, Settings settings) {
        ShaderJob job = arguments.job;
        job.import = overridden(std::move(settings.shader), job.import);
        job.import.progress = arguments.job.import.progress;
        job.pricing.assumed.merge(settings.assumed);
        tiers.push_back({name, std::move(gpus), std::move(job)});
    };
    const bool has_file = !workspace.file().path.empty();
    if (!has_file && arguments.tiers.empty()) {
        add("", workspace.gpus(arguments.gpus), {});
    } else if (!arguments.gpus.empty() && arguments.tiers.empty()) {
        const bool has_settings = workspace.file().has_shader_settings();
        add("", workspace.gpus(arguments.gpus), has_settings ? workspace.config().settings(path, {}) : Settings());
    } else {
        for (const Tier& tier : workspace.tiers(arguments.tiers)) {
            std::vector<std::string> gpus = arguments.gpus;
            for (const Device* device : tier.devices)
                if (arguments.gpus.empty()) gpus.push_back(device->gpu->name);
            add(tier.name, workspace.gpus(gpus), workspace.config().settings(path, tier));
        }
    }
    return tiers;
}

std::vector<PricedShaderFile> price(const std::vector<std::string>& paths, ShaderArguments arguments,
                                    const Session& session) {
    ProgressLine files(session, "files");
    ProgressLine compiled(session, "programs compiled");
    ProgressLine priced(session, "programs priced");
    if (paths.size() == 1) {
        arguments.job.import.progress = [&](std::size_t done, std::size_t total) { compiled.show(done, total); };
        arguments.job.progress = [&](std::size_t done, std::size_t total) { priced.show(done, total); };
    }
    Workspaces workspaces(session);
    if (arguments.compare || arguments.job.one_program) std::ignore = workspaces.shared_by(paths);
    // The workspace reads its models when first asked, which must not be from several threads.
    std::unordered_map<std::string_view, const Workspace*> workspace_of;
    std::set<const Workspace*> ready;
    for (const std::string& path : paths) {
        const Workspace* workspace = workspace_of[path] = &workspaces.of(path);
        if (ready.insert(workspace).second) std::ignore = tiers_of(path, arguments, *workspace);
    }
    return price_shader_tiers(
        paths, [&](const std::string& path) { return tiers_of(path, arguments, *workspace_of.at(path)); },
        arguments.job.one_program, [&](std::size_t done, std::size_t total) { files.show(done, total); });
}

ExitCode run(const ShaderArguments& arguments, Session& session) {
    const FileSource disk;
    const std::vector<std::string> paths =
        find_inputs(arguments.paths, [&](const std::string& path) { return is_shader_file(path, disk); }, "shaders");
    std::vector<PricedShaderFile> files = price(paths, arguments, session);

    bool failed = report_unused_uniforms(session, arguments.job, files);
    failed |= report_unused_variants(session, arguments.job.import, files);
    for (PricedShaderFile& file : files) {
        if (file.file.include_only && std::ranges::find(arguments.paths, file.path) != arguments.paths.end())
            file.error = InputError({file.path}, "has no entry point; price a shader that includes it");
        if (file.error && !file.tiers.empty())
            file.error =
                InputError(file.error->where(), fmt::format("on {}: {}", tiers_text(file), file.error->reason()),
                           file.error->kind());
        if (file.error) session.report(*file.error);
        failed |= file.error.has_value();
    }
    if (session.format == "json")
        write_shaders_json(session.out.stream(), files);
    else if (arguments.compare)
        print_shader_comparison(session.out, files);
    else
        print_shaders(session.out, files, arguments.each_variant,
                      [](const std::string& path) { return std::string(FileSource().read(path).text()); });
    return failed ? ExitCode::bad_input : ExitCode::ok;
}

Action declare(Options& options) {
    const auto arguments = std::make_shared<ShaderArguments>();
    ShaderJob& job = arguments->job;
    options.arguments("FILE", arguments->paths, 1, -1, "Shaders, or folders of them");
    options.list("--gpu", "GPU", arguments->gpus, "Price for this GPU; by default, for those of the tiers");
    options.list("--tier", "TIER", arguments->tiers, "Use the defines and GPUs of this tier; by default, of each");
    declare_shader_options(options, job);
    options.each(
        "--variant", "SET", [&job](const std::string& axis) { job.import.variants.add(axis); },
        "Price each of: FOG (off, on), QUALITY=0,1,2, _,HARD,SOFT (none or one), or ID=1,4 for a constant");
    options.flag("--lines", job.pricing.lines, "Show the source with the cycles of each line");
    options.flag("--each-variant", arguments->each_variant, "Show every variant in full, as JSON does");
    options.flag("--program", job.one_program, "Link a vertex and a fragment shader, dropping unread varyings");
    options.flag("--compare", arguments->compare, "One table, with each file's change from the first");
    return [arguments](Session& session) { return run(*arguments, session); };
}

}  // namespace

extern const Command shader_command{
    .name = "shader",
    .summary = "Cycles for each unit of a GPU, registers and occupancy",
    .description =
        "Reads GLSL, HLSL, SPIR-V and engines' dialects, and follows their includes. Cycles are for one thread on one "
        "core; the busiest unit limits the shader. Each guess, such as a loop's trips, is listed as an assumption.",
    .examples =
        {
            {"Two GPUs in one table", "drawcost shader shaders/lit.frag --gpu mali-g52 --gpu mali-g78"},
            {"The cost of each line, with a macro set",
             "drawcost shader shaders/lit.frag --gpu mali-g78 -D QUALITY=2 --lines"},
            {"Every combination of two sets of variants",
             "drawcost shader shaders/lit.frag --gpu mali-g78 --variant SHADOWS=0,1 --variant QUALITY=0,1,2"},
            {"One shader's change from another",
             "drawcost shader shaders/lit.frag shaders/foliage.frag --gpu mali-g78 --compare"},
            {"A pair, without the varyings that are never read",
             "drawcost shader shaders/lit.vert shaders/lit.frag --tier low --program"},
            {"Every shader in a folder, for a script", "drawcost shader shaders --format json"},
        },
    .declare = declare};

}  // namespace drawcost
