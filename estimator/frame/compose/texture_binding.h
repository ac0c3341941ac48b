#pragma once

// Finds what each sampler of a shader reads: from the frame's bindings, or else from its name.

#include "estimator/asset/shader/shader_traits.h"
#include "estimator/frame/compose/shading.h"
#include "estimator/frame/draw_list/pipeline_state.h"

namespace drawcost::inline frame_model {

/// A binding whose image has no place in a draw list yet.
struct BoundTexture : ImageBinding {
    std::string name;
    std::optional<std::size_t> attachment;
    TextureLayout layout;  ///< For an attachment, only the format.
};

/// `traits` are those of the fragment or compute shader.
[[nodiscard]] std::vector<BoundTexture> bind_textures(const Frame& frame, const Shading& shading,
                                                      const ShaderTraits& traits, std::vector<Assumption>& assumptions);

}  // namespace drawcost::inline frame_model
