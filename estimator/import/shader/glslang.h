#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "estimator/asset/shader_module.h"

namespace drawcost {

/// The rules by which glslang reads a text.
enum class FrontEnd : std::uint8_t {
    opengl,  ///< Any version, with loose uniforms; it keeps precision only in GLSL ES.
    vulkan,
    hlsl,
};

struct GlslangRequest {
    FrontEnd front_end = FrontEnd::vulkan;
    Stage stage = Stage::fragment;
    std::string entry_point;
    std::string text;  ///< Preprocessed.

    auto operator<=>(const GlslangRequest&) const = default;
};

struct GlslangResult {
    std::vector<std::uint32_t> spirv;  ///< Unoptimised, with names and lines; empty when the text has errors.
    std::string log;
};

[[nodiscard]] GlslangResult run_glslang(const GlslangRequest& request);

}  // namespace drawcost
