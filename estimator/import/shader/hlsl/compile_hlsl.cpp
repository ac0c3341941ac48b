#include "estimator/import/shader/hlsl/compile_hlsl.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "estimator/import/shader/hlsl/dxc_features.h"
#include "estimator/import/shader/hlsl/entry_points.h"
#include "estimator/import/shader/hlsl/precision.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {
namespace {

Translation translate(Preprocessed text, bool half_is_float, ShaderModule& module) {
    Translation translation{.front_end = FrontEnd::hlsl, .code = std::move(text.code)};
    Code& code = translation.code;
    if (!defines_function(code.tokens, module.entry_point))
        throw InputError({module.file}, fmt::format("has no function '{}'", module.entry_point));
    // Other functions may be for another stage, or use what only DXC knows.
    std::vector<std::string_view> roots = patch_functions(code.tokens);
    roots.push_back(module.entry_point);
    keep_reachable_functions(code, roots);

    for (const Assumption& assumption : text.assumptions) module.assumptions.push_back(assumption);
    replace_dxc_features(code, module.assumptions);
    unify_half_types(code, half_is_float, module.assumptions);
    for (const TokenSpan line : text.directives)
        if (token_at(line, 2) == "pack_matrix") translation.header.push_back(spelling(line));
    if (std::ranges::any_of(code.tokens, [](const Token& token) {
            return token.is_any(
                {"tex2D", "tex2Dlod", "tex2Dproj", "tex2Dbias", "tex2Dgrad", "tex3D", "texCUBE", "tex1D"});
        }))
        translation.front_end = FrontEnd::hlsl_direct3d_9;
    return translation;
}

}  // namespace

std::vector<std::string> hlsl_macros() { return {"__HLSL_VERSION=2018", "__spirv__=1"}; }

ShaderModule compile_hlsl(const ShaderSource& source, const Program& program, const std::vector<std::string>& defines,
                          Compiler& compiler) {
    ShaderModule module = program.module;
    std::vector<std::string> macros = defines;
    const bool half_is_float = std::erase(macros, "half=float") > 0;
    const Translation translation = translate(source.preprocess(program, macros), half_is_float, module);
    const Compiled compiled = compiler.compile(translation, module);
    if (compiled.error)
        throw InputError(compiled.error->where(),
                         compiled.error->reason() + "; if DXC accepts this, price what 'dxc -spirv' makes of it");
    module.spirv = with_hlsl_precision(compiled.spirv, full_precision_names(translation.code.tokens));
    module.api = source.options->api.value_or(Api::vulkan);
    return module;
}

}  // namespace drawcost::inline shader_import
