#include "estimator/estimate/shader/dump_shader.h"

#include <fmt/core.h>

#include "estimator/estimate/shader/lower_options.h"
#include "estimator/shader/cost/compiled_shader.h"
#include "estimator/shader/ir/print.h"
#include "models/catalog/gpu.h"

namespace drawcost::inline estimates {

std::string dump_shader_ir(const ShaderModule& module, const Gpu& gpu) {
    const CompilerTraits& traits = gpu.core.instructions.compiler;
    try {
        const LoweredShader lowered = lower_shader(module, lower_options(traits, true));
        std::string text = "; after lowering\n" + ir::print(lowered.graph, lowered.declarations);
        const std::map<std::string, double> no_values;
        shader::Compilation compilation(lowered.graph, lowered.declarations, module.api, {no_values, no_values},
                                        nullptr);
        for (const shader::CompiledPart& part : compilation.for_family(traits).parts)
            text += fmt::format("\n; after flattening: {}\n{}", name_of(part.part),
                                ir::print(part.program.graph, lowered.declarations, &part.program.live));
        return text;
    } catch (const ir::TooLarge& error) {
        throw InputError({module.file}, std::string("cannot be shown: ") + error.what(), ErrorKind::unsupported);
    }
}

}  // namespace drawcost::inline estimates
