#include "estimator/frame/count/raster_state.h"

#include <map>

namespace drawcost::inline frame_model {
namespace {

/// One triangle over the whole view, on the far plane, as a sky is drawn.
const MeshBuffers& far_triangle() {
    static const Primitive primitive{.vertex_count = 3};
    static const MeshBuffers mesh{&primitive,
                                  FloatView<glm::vec3>({{-1.1F, -1.1F, 1}, {3.3F, -1.1F, 1}, {-1.1F, 3.3F, 1}})};
    return mesh;
}

std::size_t uv_index(raster::DrawState& state, int uv_set) {
    const auto set = static_cast<std::size_t>(uv_set);
    if (std::ranges::count(state.uv_sets, set) == 0) state.uv_sets.push_back(set);
    return static_cast<std::size_t>(std::ranges::find(state.uv_sets, set) - state.uv_sets.begin());
}

void add_alpha_test(const AlphaTestState& given, raster::DrawState& state) {
    raster::AlphaTest test{
        .map = given.map,
        .least = given.reference,
        .texture = {.sampler = given.sampler, .uv = uv_index(state, given.uv_set), .transform = given.transform}};
    if (const AlphaMap* map = given.map)
        test.texture.layout = {.width = static_cast<std::uint32_t>(map->widths[0]),
                               .height = static_cast<std::uint32_t>(map->heights[0]),
                               .levels = map->levels};
    state.alpha_test = test;
}

raster::Occlusion occlusion_of(const BoundDraw& draw, const CountOptions& options) {
    if (draw.is_opaque()) return raster::Occlusion::opaque;
    const ShaderTraits& traits = draw.program.traits;
    const bool only_discards = !draw.state.blend.enabled && !traits.late_depth_test() && !traits.reads_color_buffer;
    return options.alpha_tests_hide && only_discards ? raster::Occlusion::punch_through
                                                     : raster::Occlusion::translucent;
}

raster::DrawState state_of(const CommandBuffer& commands, const BoundDraw& draw, const CountOptions& options) {
    const std::vector<ImageBinding>& bindings = draw.state.bindings;
    raster::DrawState state{.cull = draw.state.rasterization.cull,
                            .depth_test = draw.state.depth_stencil.depth_test,
                            .depth_write = draw.state.depth_stencil.depth_write,
                            .late_test = draw.program.traits.late_depth_test(),
                            .occlusion = occlusion_of(draw, options),
                            .texture_slots = bindings.size()};
    if (draw.state.alpha_test) add_alpha_test(*draw.state.alpha_test, state);
    for (std::size_t slot = 0; slot < bindings.size(); ++slot) {
        const ImageBinding& binding = bindings[slot];
        if (binding.mapping != Mapping::mesh) continue;
        state.textures.push_back({slot, binding.image, commands.images[binding.image].layout, binding.sampler,
                                  std::min(binding.anisotropy, options.max_anisotropy), uv_index(state, binding.uv_set),
                                  binding.transform});
    }
    return state;
}

}  // namespace

RasterInputs raster_inputs(const CommandBuffer& commands, const RenderPass& pass, const CountOptions& options) {
    RasterInputs inputs{.draws = std::vector<raster::DrawSource>(pass.draws.size())};
    std::map<std::size_t, std::uint32_t> known;
    for (std::size_t i = 0; i < pass.draws.size(); ++i) {
        const DrawCall& call = pass.draws[i];
        if (!call.is_rasterized()) continue;
        const auto [state, added] = known.try_emplace(call.state, static_cast<std::uint32_t>(known.size()));
        if (added) inputs.states.push_back(state_of(commands, commands.bound(call), options));
        const auto* draw = call.as<MeshDraw>();
        inputs.draws[i] = {draw ? &(*commands.meshes)[draw->mesh] : &far_triangle(), state->second};
    }
    return inputs;
}

}  // namespace drawcost::inline frame_model
