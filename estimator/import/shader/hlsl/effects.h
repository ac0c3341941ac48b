#pragma once

// Direct3D's effects, as XNA and MonoGame use them: HLSL with techniques, state and notes for an editor.

#include <string>
#include <vector>

#include "estimator/asset/shader/shader_module.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// A `compile ps_3_0 Shade(3, true)` or a `CompileShader(ps_5_0, Shade())`.
struct CompiledFunction {
    std::string name;
    Stage stage = Stage::fragment;
    std::vector<std::string> arguments;  ///< For its `uniform` parameters.

    bool operator==(const CompiledFunction&) const = default;
};

/// Each once, in the order met.
[[nodiscard]] std::vector<CompiledFunction> compiled_functions(TokenSpan tokens);

/// Leaves the HLSL: drops techniques, state objects, samplers' state and annotations.
void drop_effect_syntax(Code& code);

/// Turns the `uniform` parameters of `function` into the values that a technique gives them.
void bind_uniform_parameters(Code& code, std::string_view function, const std::vector<std::string>& arguments);

}  // namespace drawcost::inline shader_import
