#include <algorithm>

#include "estimator/price_shader_files.h"
#include "library/state.h"
#include "models/base/names.h"
#include "models/gpu.h"

namespace drawcost {
namespace {

ShaderJob job_for(const ShaderRequest& request, Settings settings) {
    ShaderJob job{.import = std::move(settings.shader)};
    ShaderImportOptions& import = job.import;
    import.include_folders.insert(import.include_folders.begin(), request.include_folders.begin(),
                                  request.include_folders.end());
    import.defines.insert(import.defines.end(), request.defines.begin(), request.defines.end());
    if (!request.stage.empty()) import.stage = parse_name<Stage>("stage", request.stage, stage_names);
    job.pricing.assumed = request.uniforms;
    job.pricing.assumed.merge(settings.assumed);
    return job;
}

/// A mistyped name would otherwise pass for a value that was given.
void refuse_unread_uniforms(std::map<std::string, double> unread, const PricedShaderFile& file) {
    for (const std::vector<ShaderCost>& costs : file.costs)
        for (const std::string& name : costs.front().assumed_uniforms) unread.erase(name);
    if (!unread.empty()) throw InputError({file.path}, "reads no uniform named '" + unread.begin()->first + "'");
}

PathEstimate estimate_of(const PathCost& path) {
    return {.arithmetic_cycles = path.cycles[Unit::arithmetic].value,
            .load_store_cycles = path.cycles[Unit::load_store].value,
            .varying_cycles = path.cycles[Unit::varying].value,
            .texture_cycles = path.cycles[Unit::texture].value,
            .instructions = path.all_instructions,
            .texture_samples = path.texture_samples};
}

ShaderEstimate estimate_of(const ShaderModule& module, const ShaderCost& cost, const PartCost& part) {
    return {.stage = std::string(name_of(module.stage)),
            .entry_point = module.entry_point,
            .pass = module.pass,
            .keywords = module.keywords,
            .gpu = cost.gpu,
            .part = std::string(name_of(part.part)),
            .total = estimate_of(part.total),
            .shortest = estimate_of(part.shortest),
            .longest = estimate_of(part.longest),
            .bound = std::string(name_of(part.longest.cycles.busiest())),
            .registers = part.registers,
            .occupancy = part.occupancy,
            .assumptions = guesses_of(cost.assumptions)};
}

}  // namespace

std::vector<ShaderEstimate> Estimator::shader(const Source& source, const ShaderRequest& request) const {
    std::vector<ShaderEstimate> estimates;
    state_->run(source, [&](const FileSource& files) {
        const Project& project = state_->project;
        const Tier tier = state_->tier(request.tier);
        std::vector<std::string> gpus = request.gpus;
        if (gpus.empty())
            for (const Device* device : tier.devices) gpus.push_back(device->gpu->name);
        if (gpus.empty()) throw InputError({}, "name a GPU or a tier");

        const ShaderJob job = job_for(request, project.config().settings(source.path, tier));
        const PricedShaderFile file =
            std::move(price_shader_files({source.path}, project.gpus(gpus), job, files).at(0));
        if (file.error) throw InputError(*file.error);
        if (file.file.include_only)
            throw InputError({source.path}, "has no entry point; price a shader that includes it");
        refuse_unread_uniforms(request.uniforms, file);
        for (std::size_t index = 0; index < file.costs.size(); ++index)
            for (const ShaderCost& cost : file.costs[index])
                for (const PartCost& part : cost.parts)
                    estimates.push_back(estimate_of(file.file.modules[index], cost, part));
    });
    return estimates;
}

}  // namespace drawcost
