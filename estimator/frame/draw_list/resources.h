#pragma once

// The images and programs that draws refer to.

#include <string>

#include "estimator/asset/frame/graphics_state.h"
#include "estimator/asset/image/texture_format.h"
#include "estimator/asset/shader/shader_traits.h"

namespace drawcost::inline frame_model {

/// A texture or a render target.
struct GpuImage {
    std::string name;
    SourceLocation where;
    TextureLayout layout;  ///< For one eye.

    bool is_render_target = false;  ///< The fields below are for these alone.
    int samples = 1;
    bool compression = true;  ///< Its usage allows framebuffer compression.
    bool kept = false;        ///< The display or the next frame reads it.
    double unchanged = 0;     ///< The share of its tiles that are as in the last frame.

    [[nodiscard]] bool is_depth() const { return layout.format.name.starts_with('d'); }
    [[nodiscard]] Resolution size() const { return {static_cast<int>(layout.width), static_cast<int>(layout.height)}; }
};

/// Shader stages that are linked together.
struct ShaderProgram {
    StageShaders stages;
    ShaderTraits traits;  ///< Of the fragment or compute shader.
    /// The vertex shader stands in for one that writes just what the fragment shader reads.
    bool has_generic_vertex_stage = false;

    [[nodiscard]] const ShaderModule* module(Stage stage) const {
        return stages.at(static_cast<std::size_t>(stage)).module.get();
    }
    [[nodiscard]] bool has(Stage stage) const { return module(stage) != nullptr; }
};

}  // namespace drawcost::inline frame_model
