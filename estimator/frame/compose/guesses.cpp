#include "estimator/frame/compose/guesses.h"

#include <fmt/core.h>

#include <set>

#include "estimator/frame/compose/built_in_shaders.h"
#include "estimator/frame/compose/values/program_values.h"
#include "estimator/frame/compose/views.h"

namespace drawcost::inline frame_model {
namespace {

constexpr std::array<std::string_view, 6> further_lobes{
    "KHR_materials_anisotropy",  "KHR_materials_clearcoat", "KHR_materials_diffuse_transmission",
    "KHR_materials_iridescence", "KHR_materials_sheen",     "KHR_materials_transmission"};

void note_alpha_guess(const Shading& shading, const ShaderTraits& traits, std::vector<Assumption>& assumptions) {
    if (!shading.material || !traits.discards) return;
    const TextureSlot* slot = shading.material->find(TextureRole::base_color);
    const bool is_run = shading.values->of(Stage::fragment).interface != nullptr;
    if (!shading.settings.alpha_test) {
        if (is_run) return;
        note_once(assumptions,
                  {"discard", "this discard removes no pixel; set 'alpha_test' to follow the material's alpha",
                   traits.discard_at});
    } else if (slot && !shading.scene->alpha[slot->image] && shading.scene->scene.images[slot->image].info.has_alpha) {
        const TexelLoader& texels = shading.scene->texels[slot->image];
        if (is_run && texels && texels({shading.scene->shipped[slot->image]})) return;
        const std::string& image = shading.scene->scene.images[slot->image].name;
        note_once(assumptions, {"alpha-test",
                                fmt::format("half of {} passes the alpha test: its texels are not decoded", image),
                                {image}});
    }
}

void note_scene_guesses(const Shading& shading, std::vector<Assumption>& assumptions) {
    const auto is_own = [](const FrameShader& shader) { return shader.module && !is_built_in(*shader.module); };
    const std::span geometry = std::span(shading.settings.shaders).first(static_cast<std::size_t>(Stage::fragment));
    if (std::ranges::any_of(geometry, is_own) && !shading.values->of(Stage::vertex).interface)
        note_once(assumptions, {"vertex-positions",
                                "the stages that place these vertices are not run, so each mesh is drawn where its "
                                "file puts it",
                                {std::ranges::find_if(geometry, is_own)->module->file}});
    if (!shading.pass->depth_only() && !is_own(shading.shader(Stage::fragment))) {
        for (const std::string& extension : shading.material->extensions)
            if (std::ranges::count(further_lobes, extension) > 0)
                note_once(assumptions, {"material-extensions",
                                        fmt::format("materials with {} are shaded without it", extension),
                                        {shading.scene->scene.file}});
    }
    if (shading.mesh.morph_targets == max_morph_targets && is_built_in(*shading.shader(Stage::vertex).module))
        note_once(assumptions, {"morph-targets",
                                fmt::format("a mesh blends at most {} morph targets", max_morph_targets),
                                {shading.scene->scene.file}});
}

void note_numbers_guesses(const Shading& shading, std::vector<Assumption>& assumptions) {
    const Draw& draw = *shading.draw;
    const auto& numbers = std::get<NumbersDraw>(draw.content);
    std::string guesses = "triangles of equal size";
    if (!numbers.visible && shading.settings.cull != CullMode::none)
        guesses += "; half of them face away (set 'visible')";
    if (!numbers.vertices) guesses += "; there are three vertices for every four (set 'vertices')";
    note_once(assumptions, {"draw-numbers", fmt::format("'{}' has {}", draw.name, guesses), draw.where});
}

void note_dispatch_guesses(const Shading& shading, std::vector<Assumption>& assumptions) {
    const Draw& draw = *shading.draw;
    const auto& dispatch = std::get<DispatchDraw>(draw.content);
    if (dispatch.buffer_reads.value == 0 && dispatch.buffer_writes.value == 0)
        note_once(assumptions,
                  {"buffer-traffic",
                   fmt::format("'{}' moves no bytes to or from buffers; set 'read_mb' and 'write_mb'", draw.name),
                   draw.where});
}

}  // namespace

void note_draw_guesses(const Shading& shading, const ShaderTraits& traits, std::vector<Assumption>& assumptions) {
    note_alpha_guess(shading, traits, assumptions);
    if (shading.draw->kind() == DrawKind::scene) note_scene_guesses(shading, assumptions);
    if (shading.draw->kind() == DrawKind::numbers) note_numbers_guesses(shading, assumptions);
    if (shading.draw->kind() == DrawKind::dispatch) note_dispatch_guesses(shading, assumptions);
}

void note_missing_attributes(FramePlan& plan) {
    if (plan.frame->engine != Engine::none) return;  // The engine gives the same constants.
    constexpr std::array<std::string_view, 5> names{"POSITION", "NORMAL", "TANGENT", "TEXCOORD", "COLOR"};
    std::set<std::tuple<const ShaderModule*, Semantic, int>> noted;
    for (const std::vector<Batch>& batches : plan.passes) {
        for (const Batch& batch : batches) {
            const Shading& shading = plan.shadings[batch.shading];
            const ShaderModule* shader = shading.shader(Stage::vertex).module.get();
            if (!batch.placement || is_built_in(*shader)) continue;
            for (const InputArgument& input : shading.values->of(Stage::vertex).inputs) {
                const Semantic semantic = input.semantic;
                // Any tangent serves a flat normal map, and a mesh with no skin is all on one joint.
                const bool is_harmless =
                    semantic >= Semantic::joints ||
                    (semantic == Semantic::tangent && shading.material->find(TextureRole::normal) == nullptr);
                if (input.source != InputSource::mesh || is_harmless ||
                    (*plan.meshes)[batch.mesh].primitive->find(semantic, input.set) != nullptr ||
                    !noted.emplace(shader, semantic, input.set).second)
                    continue;
                note_once(
                    plan.assumptions,
                    {"missing-attribute",
                     fmt::format(
                         "{} reads {}{}, which is a constant for meshes that lack it; give another in 'attributes'",
                         shader->file, names.at(static_cast<std::size_t>(semantic)),
                         semantic >= Semantic::texcoord ? fmt::format("_{}", input.set) : ""),
                     {shader->file}});
            }
        }
    }
}

void note_view_guesses(FramePlan& plan) {
    const Frame& frame = *plan.frame;
    if (plan.bounds.empty()) return;
    if (frame.cameras.empty() && !frame.orbit)
        plan.assumptions.push_back(
            {"view",
             "with no camera, the whole scene is seen from the front; add a camera, or use --orbit",
             {frame.file}});
    for (const Pass& pass : frame.passes) {
        if (pass.kind != PassKind::shadow || pass.camera) continue;
        if (!pass.light_direction && !sun_of(frame))
            note_once(plan.assumptions, {"shadow-light",
                                         "with no directional light, shadows fall from high up; set 'light_direction'",
                                         {frame.file}});
        if (!pass.shadow_distance)
            note_once(plan.assumptions,
                      {"shadow-distance", "shadows reach as far as the view does; set 'distance'", {frame.file}});
    }
}

}  // namespace drawcost::inline frame_model
