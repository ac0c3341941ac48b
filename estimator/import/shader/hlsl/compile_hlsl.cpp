#include "estimator/import/shader/hlsl/compile_hlsl.h"

#include <fmt/core.h>

#include <utility>

#include "estimator/import/shader/hlsl/direct3d_9.h"
#include "estimator/import/shader/hlsl/dxc_features.h"
#include "estimator/import/shader/hlsl/effects.h"
#include "estimator/import/shader/hlsl/entry_points.h"
#include "estimator/import/shader/hlsl/precision.h"
#include "estimator/import/shader/text/declarations.h"
#include "estimator/import/shader/uniform_defaults.h"

namespace drawcost::inline shader_import {
namespace {

Translation translate(Preprocessed text, const Program& program, bool half_is_float, ShaderModule& module) {
    module.uniform_defaults.merge(uniform_defaults(text, true));
    Translation translation{.front_end = FrontEnd::hlsl, .code = std::move(text.code)};
    Code& code = translation.code;
    if (program.adapt) program.adapt(code, module.assumptions);
    drop_effect_syntax(code);
    bind_uniform_parameters(code, module.entry_point, program.arguments);
    if (!defines_function(code.tokens, module.entry_point))
        throw InputError({module.file}, fmt::format("has no function '{}'", module.entry_point));
    // Other functions may be for another stage, or use what only DXC knows.
    std::vector<std::string_view> roots = patch_functions(code.tokens);
    roots.push_back(module.entry_point);
    keep_reachable_functions(code, roots);

    for (const Assumption& assumption : text.assumptions) module.assumptions.push_back(assumption);
    modernize_direct3d_9(code, module.stage);
    replace_dxc_features(code, module.assumptions);
    unify_half_types(code, half_is_float, module.assumptions);
    for (const TokenSpan line : text.directives)
        if (token_at(line, 2) == "pack_matrix") translation.header.push_back(spelling(line));
    if (has_direct3d_9_reads(code.tokens)) translation.front_end = FrontEnd::hlsl_direct3d_9;
    return translation;
}

/// The name in "'name': unknown variable", or nothing.
std::string_view unknown_variable(const InputError& error) {
    const std::size_t end = error.reason().find("': unknown variable");
    return end == std::string::npos ? "" : std::string_view(error.reason()).substr(1, end - 1);
}

Compiled compile_as_fxc_would(Translation& translation, const ShaderModule& module, Compiler& compiler) {
    constexpr int most_loop_variables = 8;
    try {
        Compiled compiled = compiler.compile(translation, module);
        for (int i = 0; i < most_loop_variables && compiled.error &&
                        widen_loop_variable(translation.code, unknown_variable(*compiled.error));
             ++i)
            compiled = compiler.compile(translation, module);
        return compiled;
    } catch (const InputError& error) {
        // glslang's HLSL reader is known to crash on some sound code.
        if (error.reason().find("crashed") == std::string::npos) throw;
        throw InputError(error.where(), error.reason() + "; price what 'dxc -spirv' makes of it",
                         ErrorKind::unsupported);
    }
}

InputError explained(const InputError& error, TokenSpan tokens) {
    if (error.reason().find("can't modify a uniform") != std::string::npos && has_direct3d_9_reads(tokens))
        return {error.where(), error.reason() + "; only Direct3D 9 allows this, so write to a copy",
                ErrorKind::unsupported};
    const std::string_view feature = feature_beyond_glslang(tokens);
    if (feature.empty())
        return {error.where(), error.reason() + "; if DXC accepts this, price what 'dxc -spirv' makes of it",
                error.kind()};
    return {error.where(),
            fmt::format("{}; glslang does not compile '{}', so price what 'dxc -spirv' makes of it", error.reason(),
                        feature),
            ErrorKind::unsupported};
}

}  // namespace

std::vector<std::string> hlsl_macros() { return {"__HLSL_VERSION=2018", "__spirv__=1"}; }

ShaderModule compile_hlsl(const ShaderSource& source, const Program& program, const std::vector<std::string>& defines,
                          Compiler& compiler) {
    ShaderModule module = program.module;
    std::vector<std::string> macros = defines;
    const bool half_is_float = std::erase(macros, "half=float") > 0;
    Translation translation = translate(source.preprocess(program, macros), program, half_is_float, module);
    const Compiled compiled = compile_as_fxc_would(translation, module, compiler);
    if (compiled.error) throw explained(*compiled.error, translation.code.tokens);
    module.spirv = with_hlsl_precision(compiled.spirv, full_precision_names(translation.code.tokens));
    module.api = source.options->api.value_or(program.api.value_or(Api::vulkan));
    return module;
}

}  // namespace drawcost::inline shader_import
