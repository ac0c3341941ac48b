#include "estimator/frame_programs.h"

#include "estimator/frame/built_in_shaders.h"
#include "estimator/platform/parallel.h"
#include "estimator/price_shader.h"

namespace drawcost {
namespace {

/// From the last stage back, since each drops the outputs that the next does not read.
void price_program(const StageShaders& shaders, std::span<const Gpu* const> gpus, std::size_t program,
                   std::vector<std::vector<ProgramCost>>& costs) {
    const ShaderTraits reads_nothing;
    const ShaderTraits* next = &reads_nothing;
    const ShaderModule* next_module = nullptr;
    for (std::size_t stage = shaders.size(); stage-- > 0;) {
        const FrameShader& shader = shaders.at(stage);
        if (!shader.module) continue;
        ShaderModule module = *shader.module;
        for (const auto& [id, value] : shader.constants) module.specialization[id] = value;
        // Ours and the user's number their varyings differently.
        const bool links = module.stage < Stage::fragment &&
                           (next_module == nullptr || is_built_in(module) == is_built_in(*next_module));
        std::vector<ShaderCost> priced =
            price_shader(module, gpus, {.assumed = shader.assumed, .next_stage = links ? next : nullptr});
        for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
            ShaderCost& cost = costs[gpu][program].at(stage) = std::move(priced[gpu]);
            for (const Assumption& assumption : module.assumptions) note_once(cost.assumptions, assumption);
        }
        next = &costs.front()[program].at(stage).traits;
        next_module = shader.module.get();
    }
}

}  // namespace

std::vector<std::vector<ProgramCost>> price_programs(FramePlan& plan, std::span<const Gpu* const> gpus) {
    std::vector<std::vector<ProgramCost>> costs(gpus.size(), std::vector<ProgramCost>(plan.programs.size()));
    parallel_for_inputs(plan.programs.size(),
                        [&](std::size_t program) { price_program(plan.programs[program], gpus, program, costs); });
    learn_shaders(plan, costs.front());
    return costs;
}

}  // namespace drawcost
