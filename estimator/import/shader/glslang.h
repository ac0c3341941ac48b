#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/process/worker.h"
#include "estimator/asset/shader/shader_module.h"

namespace drawcost::inline shader_import {

inline constexpr WorkerJob glslang_job{"shader compiler (glslang)"};

/// The rules by which glslang reads a text.
enum class FrontEnd : std::uint8_t {
    opengl,  ///< Any version, with loose uniforms; it keeps precision only in GLSL ES.
    vulkan,
    hlsl,
    hlsl_direct3d_9,  ///< With `sampler2D` and `tex2D`.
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

/// Runs in a worker process. Throws InputError for `file` if glslang crashes or passes its limits.
[[nodiscard]] GlslangResult run_glslang(const GlslangRequest& request, const std::string& file);

}  // namespace drawcost::inline shader_import
