#include "estimator/dump_shader.h"

#include <fmt/core.h>

#include "estimator/ir/print.h"
#include "estimator/lower_options.h"
#include "estimator/shader/compiled_shader.h"
#include "models/gpu.h"

namespace drawcost {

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

}  // namespace drawcost
