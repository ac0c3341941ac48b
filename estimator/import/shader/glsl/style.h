#pragma once

#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// What a preprocessed GLSL shader uses that decides how it can be compiled.
struct GlslStyle {
    bool needs_vulkan = false;    ///< Descriptor sets, push constants, specialisation constants and the like.
    bool needs_opengl = false;    ///< Loose uniforms, inputs with no location, and the like.
    bool has_old_syntax = false;  ///< `attribute`, `varying`, `texture2D`, `gl_FragColor`.
    bool has_new_syntax = false;  ///< A global `in` or `out`.
    bool has_fixed_function_state = false;
    bool has_low_precision = false;
    /// The first float with no precision, when no default is set before it.
    const Token* float_without_precision = nullptr;
};

[[nodiscard]] GlslStyle style_of(TokenSpan tokens);

/// `float`, or a vector or matrix of them.
[[nodiscard]] bool is_float_type(const Token& token);
[[nodiscard]] bool is_precision(const Token& token);

}  // namespace drawcost::inline shader_import
