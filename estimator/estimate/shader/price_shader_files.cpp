#include "estimator/estimate/shader/price_shader_files.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "base/process/parallel.h"

namespace drawcost::inline estimates {
namespace {

/// By pass and keywords, the fragment shader that a vertex shader feeds directly, if there is just one.
using Partners = std::map<std::pair<std::string, std::vector<std::string>>, std::optional<std::size_t>>;

Partners partners_in(const ShaderFile& file) {
    Partners partners;
    for (std::size_t i = 0; i < file.modules.size(); ++i) {
        const ShaderModule& module = file.modules[i];
        if (module.stage == Stage::vertex || module.stage == Stage::compute) continue;
        const auto [partner, is_first] = partners.try_emplace({module.pass, module.keywords});
        partner->second = is_first && module.stage == Stage::fragment ? std::optional(i) : std::nullopt;
    }
    return partners;
}

/// Prices the vertex shaders of a file, or else its other stages. `next` holds the fragment shaders of the former.
void price_stages(PricedShaderFile& priced, bool vertex, const PricedShaderFile& next, std::span<const Gpu* const> gpus,
                  const ShaderJob& job) {
    if (priced.error) return;
    const ShaderFile& file = priced.file;
    Partners partners = vertex && !next.error && !next.file.is_partial ? partners_in(next.file) : Partners();
    using Program = std::pair<std::size_t, std::optional<std::size_t>>;
    std::map<Program, std::vector<std::size_t>> sharing;
    for (std::size_t i = 0; i < file.modules.size(); ++i) {
        if ((file.modules[i].stage == Stage::vertex) != vertex) continue;
        std::optional<std::size_t> partner = partners[{file.modules[i].pass, file.modules[i].keywords}];
        if (partner) partner = next.file.first_identical[*partner];
        sharing[{file.first_identical[i], partner}].push_back(i);
    }
    const std::vector<std::pair<Program, std::vector<std::size_t>>> programs(sharing.begin(), sharing.end());
    std::atomic<std::size_t> done = 0;
    try {
        parallel_for_inputs(programs.size(), [&](std::size_t i) {
            const auto& [program, modules] = programs[i];
            PricingOptions linked = job.pricing;
            if (program.second && !gpus.empty()) linked.next_stage = &next.costs[*program.second].front().traits;
            std::vector<ShaderCost>& costs = priced.costs[modules.front()];
            costs = price_shader(file.modules[program.first], gpus, linked);
            for (const std::size_t module : std::span(modules).subspan(1)) priced.costs[module] = costs;
            if (job.progress) job.progress(++done, programs.size());
        });
    } catch (const InputError& error) {
        priced.error = error;
        priced.costs.clear();
    }
}

bool has_stage(const PricedShaderFile& priced, Stage stage) {
    return std::ranges::find(priced.file.modules, stage, &ShaderModule::stage) != priced.file.modules.end();
}

void link_program(std::vector<PricedShaderFile>& all, std::span<const Gpu* const> gpus, const ShaderJob& job) {
    const auto vertex =
        std::ranges::find_if(all, [](const PricedShaderFile& f) { return has_stage(f, Stage::vertex); });
    const auto fragment =
        std::ranges::find_if(all, [](const PricedShaderFile& f) { return has_stage(f, Stage::fragment); });
    const bool is_whole = std::ranges::none_of(all, [](const PricedShaderFile& f) { return f.error.has_value(); });
    if (is_whole && (all.size() > 2 || vertex == all.end() || fragment == all.end()))
        throw InputError({}, "a program is one vertex shader and one fragment shader");
    for (PricedShaderFile& file : all)
        price_stages(file, true, is_whole && &file == &*vertex ? *fragment : file, gpus, job);
}

}  // namespace

std::vector<PricedShaderFile> price_shader_files(const std::vector<std::string>& paths,
                                                 std::span<const Gpu* const> gpus, const ShaderJob& job,
                                                 const FileSource& files) {
    std::vector<PricedShaderFile> all(paths.size());
    parallel_for(paths.size(), [&](std::size_t i) {
        PricedShaderFile& priced = all[i];
        priced.path = paths[i];
        try {
            priced.file = read_shader_as_used(paths[i], job.import, files);
        } catch (const InputError& error) {
            priced.error = error;
        }
        priced.costs.resize(priced.file.modules.size());
        price_stages(priced, false, priced, gpus, job);
        if (job.one_program) return;
        price_stages(priced, true, priced, gpus, job);
        if (!job.keeps_code) priced.forget_code();
    });
    if (job.one_program) link_program(all, gpus, job);
    return all;
}

}  // namespace drawcost::inline estimates
