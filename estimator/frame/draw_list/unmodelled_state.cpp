#include "estimator/frame/draw_list/unmodelled_state.h"

#include <fmt/core.h>

namespace drawcost::inline frame_model {
namespace {

/// The first that the state uses, or null.
const char* unmodelled_in(const PipelineState& state, const RenderPass& pass) {
    const PixelRect whole{.size = pass.size};
    const RasterizationState& raster = state.rasterization;
    if (state.viewport != Viewport{whole}) return "a partial viewport";
    if (state.scissor != whole) return "a scissor";
    if (raster.polygon_mode != PolygonMode::fill || raster.line_width != 1) return "wireframe or wide lines";
    if (raster.discard) return "rasteriser discard";
    if (raster.depth_clamp || raster.depth_bias != DepthBias{}) return "depth bias or clamping";
    if (state.multisample.sample_shading || state.multisample.alpha_to_coverage)
        return "sample shading or alpha to coverage";
    if (state.depth_stencil.front != StencilFace{} || state.depth_stencil.back != StencilFace{})
        return "a stencil test";
    if (state.blend.write_mask != 0 && state.blend.write_mask != ColorBlendState::all_channels)
        return "a partial colour mask";
    return nullptr;
}

}  // namespace

void note_unmodelled_state(const CommandBuffer& commands, std::vector<Assumption>& assumptions) {
    for (const RenderPass& pass : commands.passes)
        for (const DrawCall& call : pass.draws)
            if (const char* state =
                    pass.type == PassType::compute ? nullptr : unmodelled_in(commands.states[call.state], pass))
                note_once(assumptions,
                          {"unmodelled-state", fmt::format("pass '{}' uses {}, which is not priced", pass.name, state),
                           pass.where, true});
}

}  // namespace drawcost::inline frame_model
