#include "estimator/price_shader.h"

#include <algorithm>
#include <list>

#include "estimator/lower/lower.h"
#include "estimator/shader/compiled_shader.h"
#include "models/gpu.h"

namespace drawcost {
namespace {

LowerOptions lower_options(const CompilerTraits& traits) {
    return {.has_16_bit = traits.has_16_bit,
            .relaxed_is_16_bit = traits.mediump_is_16_bit,
            .widens_coordinates = traits.widens_coordinates,
            .max_unrolled_trips = traits.max_unrolled_trips,
            .max_unrolled_size = traits.max_unrolled_size,
            .max_selected_array = traits.max_selected_array};
}

/// A list, so that what it holds never moves.
template <class Key, class Value, class Make>
const Value& remembered(std::list<std::pair<Key, Value>>& known, const Key& key, Make make) {
    const auto found = std::ranges::find(known, key, &std::pair<Key, Value>::first);
    return found == known.end() ? known.emplace_back(key, make()).second : found->second;
}

}  // namespace

std::vector<ShaderCost> price_shader(const ShaderModule& module, std::span<const Gpu* const> gpus,
                                     const PricingOptions& options) {
    std::list<std::pair<LowerOptions, LoweredShader>> graphs;
    std::list<std::pair<CompilerTraits, shader::CompiledShader>> programs;
    std::vector<ShaderCost> costs;
    for (const Gpu* gpu : gpus) {
        const CompilerTraits& traits = gpu->core.instructions.compiler;
        const LowerOptions settings = lower_options(traits);
        const LoweredShader& lowered = remembered(graphs, settings, [&] { return lower_shader(module, settings); });
        const shader::CompiledShader& compiled = remembered(programs, traits, [&] {
            return shader::compile(lowered.graph, lowered.declarations, traits, module.api, options.assumed,
                                   options.next_stage);
        });
        ShaderCost& cost = costs.emplace_back(shader::price(compiled, gpu->core, options.lines));
        cost.gpu = gpu->name;
        for (const auto* list : {&lowered.assumptions, &module.assumptions})
            cost.assumptions.insert(cost.assumptions.begin(), list->begin(), list->end());
        for (const auto& given : options.assumed) {
            const auto matches = [&](const auto& uniform) {
                return shader::names_uniform(given.first, uniform.second);
            };
            if (std::ranges::any_of(lowered.declarations.uniform_names, matches))
                cost.assumed_uniforms.push_back(given.first);
        }
    }
    return costs;
}

}  // namespace drawcost
