#include "estimator/frame/styles.h"

#include <tuple>

namespace drawcost {
namespace {

std::size_t uv_index(raster::Style& style, int uv_set) {
    const auto set = static_cast<std::size_t>(uv_set);
    if (std::ranges::count(style.uv_sets, set) == 0) style.uv_sets.push_back(set);
    return static_cast<std::size_t>(std::ranges::find(style.uv_sets, set) - style.uv_sets.begin());
}

void add_alpha_test(const Shading& shading, raster::Style& style) {
    const TextureSlot* slot = shading.material ? shading.material->find(TextureRole::base_color) : nullptr;
    if (!shading.alpha_tested() || !slot || !shading.mesh.has_uv_set(slot->uv_set)) return;
    const AlphaMap* map = shading.scene->alpha[slot->image].get();
    if (!map && !shading.scene->scene.images[slot->image].info.has_alpha) return;

    raster::AlphaTest test{
        .map = map,
        .least = static_cast<float>(255 * *shading.look.alpha_test / std::max(shading.material->base_color.a, 1e-6F)),
        .texture = {.sampler = slot->sampler, .uv = uv_index(style, slot->uv_set), .transform = slot->transform}};
    if (map) {
        const bool mips = shading.look.mips.value_or(shading.scene->shipped[slot->image].levels > 1 &&
                                                     slot->sampler.mip != MipFilter::none);
        test.texture.sampler.mip = mips ? MipFilter::nearest : MipFilter::none;
        test.texture.layout = {.width = static_cast<std::uint32_t>(map->widths[0]),
                               .height = static_cast<std::uint32_t>(map->heights[0]),
                               .levels = map->levels};
    }
    style.alpha_test = test;
}

raster::Occlusion occlusion_of(const Shading& shading, const CountOptions& options) {
    if (shading.opaque()) return raster::Occlusion::hides;
    const ShaderTraits& traits = shading.traits;
    const bool only_discards = !*shading.look.blend && !traits.late_depth_test() && !traits.reads_color_buffer;
    return options.alpha_tests_hide && only_discards ? raster::Occlusion::punches : raster::Occlusion::commits;
}

}  // namespace

std::vector<raster::Style> styles_of(const FramePlan& plan, const Pass& pass, const CountOptions& options) {
    std::vector<raster::Style> styles(plan.shadings.size());
    std::map<std::tuple<std::string_view, std::string_view, std::uint32_t, std::uint32_t, std::uint32_t>, std::size_t>
        ids;
    for (std::size_t index = 0; index < styles.size(); ++index) {
        const Shading& shading = plan.shadings[index];
        if (shading.pass != &pass) continue;
        raster::Style& style = styles[index];
        style = {.cull = *shading.look.cull,
                 .depth_test = *shading.look.depth_test,
                 .depth_write = *shading.look.depth_write,
                 .late_test = shading.traits.late_depth_test(),
                 .occlusion = occlusion_of(shading, options),
                 .texture_slots = shading.textures.size()};
        add_alpha_test(shading, style);
        for (std::size_t slot = 0; slot < shading.textures.size(); ++slot) {
            const BoundTexture& texture = shading.textures[slot];
            if (texture.mapping != Mapping::mesh) continue;
            const TextureLayout& layout = texture.layout;
            const auto id = ids.try_emplace(
                {texture.name, layout.format.name, layout.width, layout.height, layout.levels}, ids.size());
            style.textures.push_back({slot, id.first->second, layout, texture.sampler,
                                      std::min(texture.anisotropy, options.max_anisotropy),
                                      uv_index(style, texture.uv_set), texture.transform});
        }
    }
    return styles;
}

}  // namespace drawcost
