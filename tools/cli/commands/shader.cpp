#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>
#include <unordered_map>

#include "base/files/find_files.h"
#include "estimator/estimate/shader/dump_shader.h"
#include "jobs/price/shader_job.h"
#include "models/catalog/gpu.h"
#include "tools/cli/command.h"
#include "tools/cli/options/shader_options.h"
#include "tools/cli/workspace.h"
#include "tools/report/shader/shader_report.h"

namespace drawcost::inline cli {
namespace {

struct ShaderArguments {
    std::vector<std::string> paths;
    std::vector<std::string> gpus;
    std::vector<std::string> tiers;
    ShaderJob job;
    bool compare = false;
    bool each_variant = false;
    bool dump_ir = false;
};

bool report_unused(const Session& session, const ShaderJob& job, std::span<const PricedShaderFile> files) {
    const std::vector<std::string> uniforms = unused_uniforms(job, files);
    const std::vector<std::string> variants = unused_variants(job, files);
    for (const std::string& name : uniforms)
        session.report(InputError({}, fmt::format("--assume {}: no shader reads a uniform of that name", name)));
    for (const std::string& name : variants)
        session.report(InputError({}, fmt::format("--variant {}: no shader uses it", name)));
    return !uniforms.empty() || !variants.empty();
}

std::vector<PricedShaderFile> price(const std::vector<std::string>& paths, ShaderArguments arguments,
                                    const Session& session) {
    if (paths.size() == 1) {
        arguments.job.import.progress = session.counting("programs compiled");
        arguments.job.progress = session.counting("programs priced");
    }
    Workspaces workspaces(session);
    if (arguments.compare || arguments.job.one_program) std::ignore = workspaces.shared_by(paths);
    // The workspace reads its models when first asked, which must not be from several threads.
    std::unordered_map<std::string_view, const Workspace*> workspace_of;
    const auto tiers_of = [&](const std::string& path) {
        return shader_tiers(path, *workspace_of.at(path), arguments.tiers, arguments.gpus, arguments.job);
    };
    std::set<const Workspace*> ready;
    for (const std::string& path : paths) {
        const Workspace* workspace = workspace_of[path] = &workspaces.of(path);
        if (ready.insert(workspace).second) std::ignore = tiers_of(path);
    }
    return price_shader_tiers(paths, tiers_of, arguments.job.one_program, session.counting("files"));
}

void dump_ir(const std::string& path, const ShaderTier& tier, const Terminal& out) {
    for (const ShaderModule& module : read_shader(path, tier.job.import).modules) {
        std::string title = fmt::format("{}: {} {}", path, name_of(module.stage), module.entry_point);
        if (!module.keywords.empty()) title += ", " + keywords_text(module);
        if (!tier.name.empty()) title += ", tier " + tier.name;
        for (const Gpu* gpu : tier.gpus)
            out.stream() << fmt::format("; {}, on {}\n{}\n", title, gpu->name, dump_shader_ir(module, *gpu));
    }
}

ExitCode run(const ShaderArguments& arguments, Session& session) {
    const FileSource disk;
    const std::vector<std::string> paths =
        find_inputs(arguments.paths, [&](const std::string& path) { return is_shader_file(path, disk); }, "shaders");
    if (arguments.dump_ir) {
        if (session.format == "json") throw InputError({}, "--dump-ir writes text, and cannot go with --format json");
        Workspaces workspaces(session);
        for (const std::string& path : paths)
            for (const ShaderTier& tier :
                 shader_tiers(path, workspaces.of(path), arguments.tiers, arguments.gpus, arguments.job))
                dump_ir(path, tier, session.out);
        return ExitCode::ok;
    }
    std::vector<PricedShaderFile> files = price(paths, arguments, session);

    bool failed = report_unused(session, arguments.job, files);
    const bool prices_any =
        std::ranges::any_of(files, [](const PricedShaderFile& file) { return !file.costs.empty(); });
    for (PricedShaderFile& file : files) {
        if (file.file.include_only && std::ranges::find(arguments.paths, file.path) != arguments.paths.end())
            file.error = no_entry_point(file.path);
        if (file.error && !file.tiers.empty())
            file.error =
                InputError(file.error->where(), fmt::format("on {}: {}", tiers_text(file), file.error->reason()),
                           file.error->kind());
        if (!file.error) continue;
        // A folder may hold other languages too, and a file that is named must be priced.
        const bool is_passed_over = file.error->kind() == ErrorKind::unsupported && prices_any &&
                                    std::ranges::find(arguments.paths, file.path) == arguments.paths.end();
        if (is_passed_over)
            session.err.line({{"not priced: ", Tone::warning}, file.error->what()});
        else
            session.report(*file.error);
        failed |= !is_passed_over;
    }
    if (session.format == "json")
        write_shaders_json(session.out.stream(), files);
    else if (arguments.compare)
        print_shader_comparison(session.out, files);
    else
        print_shaders(session.out, files, arguments.each_variant, source_on_disk);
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
    options.flag("--dump-ir", arguments->dump_ir, "Show the graph that is priced, in place of its cost");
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

}  // namespace drawcost::inline cli
