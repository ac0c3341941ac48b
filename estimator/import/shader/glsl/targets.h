#pragma once

#include <string>
#include <vector>

#include "estimator/import/shader/glsl/style.h"
#include "estimator/import/shader/glsl/version.h"
#include "estimator/import/shader/glslang.h"
#include "estimator/import/shader/text/preprocessor.h"

namespace drawcost::inline shader_import {

/// What glslang is told that a shader is.
struct Target {
    FrontEnd front_end = FrontEnd::vulkan;
    GlslVersion version;
    /// Not the shader's own, but tried because it saves glslang's start-up time. Its errors mean nothing.
    bool is_shortcut = false;

    bool operator==(const Target&) const = default;
};

/// The ways to compile a shader of version `own`, best first.
[[nodiscard]] std::vector<Target> targets_for(GlslVersion own, const Preprocessed& text, const GlslStyle& style,
                                              Stage stage);

/// The `#version` line, and the others that go before the code.
[[nodiscard]] std::vector<std::string> header_for(const Target& target, const Preprocessed& text,
                                                  const GlslStyle& style, Stage stage);

}  // namespace drawcost::inline shader_import
