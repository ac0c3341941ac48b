#include "estimator/frame/compose/shading.h"

#include <fmt/core.h>

#include <algorithm>

#include "estimator/frame/compose/built_in_shaders.h"
#include "estimator/frame/compose/load_store.h"

namespace drawcost::inline frame_model {
namespace {

/// The material's own state, under the rules that name no pass.
DrawSettings material_settings(const Frame& frame, const Material& material) {
    DrawSettings settings{.blend = material.alpha_mode == AlphaMode::blend,
                          .cull = material.double_sided ? CullMode::none : CullMode::back};
    if (material.alpha_mode == AlphaMode::mask) settings.alpha_test = material.alpha_cutoff;
    for (const MaterialRule& rule : frame.materials)
        if (rule.passes.empty() && rule.matches(material.name)) settings.overlay(rule.settings);
    return settings;
}

DrawSettings scene_settings(const Frame& frame, const Shading& shading) {
    const DrawSettings own = material_settings(frame, *shading.material);
    // A depth pass takes a material's shape from its rules, but not its shaders.
    DrawSettings settings{.blend = own.blend, .cull = own.cull, .alpha_test = own.alpha_test};
    settings.overlay(shading.draw->settings);
    for (const MaterialRule& rule : frame.materials)
        if (rule.applies_to(*shading.pass) && rule.matches(shading.material->name)) settings.overlay(rule.settings);
    return settings;
}

void choose_state(const Frame& frame, Shading& shading) {
    DrawSettings& settings = shading.settings;
    const Pass& pass = *shading.pass;
    const bool fullscreen = shading.draw->kind() == DrawKind::fullscreen;
    settings.blend =
        !pass.depth_only() && settings.blend.value_or(pass.kind == PassKind::transparent || pass.kind == PassKind::ui);
    settings.cull = settings.cull.value_or(*settings.blend || fullscreen ? CullMode::none : CullMode::back);
    const PassTarget* depth = depth_target(frame, pass);
    if (settings.stencil &&
        (!depth || frame.attachments[depth->attachment].format.name.find("s8") == std::string::npos))
        throw InputError(
            shading.draw->where,
            fmt::format("'stencil' needs pass '{}' to have a 'depth' with stencil bits, such as d24s8", pass.name));
    if (!depth) {
        settings.depth_test = CompareOp::always;
        settings.depth_write = false;
        return;
    }
    // After a pre-pass, a surface meets its own depth.
    const CompareOp usual = load_of(frame, pass, *depth) == LoadOp::load ? CompareOp::less_equal : CompareOp::less;
    settings.depth_test =
        settings.depth_test.value_or(fullscreen || pass.kind == PassKind::ui ? CompareOp::always : usual);
    settings.depth_write = settings.depth_write.value_or(!*settings.blend && !fullscreen);
}

/// Empty for none.
std::string_view usual_fragment_shader(const Shading& shading) {
    const PassKind kind = shading.pass->kind;
    if (kind == PassKind::resolve) return {};
    if (shading.pass->depth_only()) return shading.settings.alpha_test ? "alpha_test" : "";
    if (kind == PassKind::lighting) return "lighting";
    if (shading.draw->kind() == DrawKind::fullscreen) return shading.pass->reads.empty() ? "solid" : "copy";
    if (kind == PassKind::gbuffer) return "gbuffer";
    const bool unlit = shading.material ? shading.material->unlit : *shading.settings.blend;
    return unlit ? "unlit" : "metallic_roughness";
}

int built_in_lights(const Frame& frame, const Shading& shading, std::vector<Assumption>& assumptions) {
    if (shading.settings.lights) return *shading.settings.lights;
    int lights = 0;
    for (const FrameScene& scene : frame.scenes)
        for (const Light& light : scene.scene.lights) lights += light.kind == LightKind::directional ? 0 : 1;
    if (lights > usual_lights)
        note_once(assumptions, {"lights",
                                fmt::format("{} of the scene's {} point and spot lights reach each pixel; set 'lights'",
                                            usual_lights, lights),
                                {frame.file}});
    return std::min(lights, usual_lights);
}

/// The specialisation constants of the built-in shaders. Those left out are zero.
std::map<std::uint32_t, double> features_of(const Frame& frame, const Shading& shading, int lights) {
    std::map<std::uint32_t, double> constants;
    const auto set = [&](Feature feature, auto value) {
        if (value != decltype(value){}) constants[static_cast<std::uint32_t>(feature)] = static_cast<double>(value);
    };
    if (shading.material) {
        for (const TextureSlot& slot : shading.material->textures) {
            if (slot.role == TextureRole::other) continue;
            // The first five features are the five roles.
            set(static_cast<Feature>(slot.role), true);
            set(Feature::second_uv, slot.role == TextureRole::occlusion && slot.uv_set != 0);
            set(Feature::uv_transform, slot.transform.apply({1, 2}) != glm::vec2(1, 2));
        }
    } else {
        set(Feature::base_color_map, true);
    }
    set(Feature::shadows,
        std::ranges::any_of(shading.pass->reads, [&](std::size_t read) { return is_shadow_map(frame, read); }));
    set(Feature::second_source, shading.pass->reads.size() > 1);
    set(Feature::alpha_test, shading.settings.alpha_test.has_value());
    set(Feature::lights, lights);
    set(Feature::vertex_color, shading.mesh.colors);
    set(Feature::skinned, shading.mesh.skinned);
    set(Feature::instanced, shading.mesh.instanced);
    set(Feature::morph_targets, shading.mesh.morph_targets);
    return constants;
}

void choose_shaders(const Frame& frame, Shading& shading, std::vector<Assumption>& assumptions) {
    const auto fall_back = [&](Stage stage, std::string_view name) {
        FrameShader& shader = shading.settings.shaders.at(static_cast<std::size_t>(stage));
        if (!shader.module && !name.empty()) shader.module = built_in_shader(name);
    };
    if (shading.material && !shading.has(Stage::fragment) && !shading.pass->depth_only()) {
        note_once(assumptions, {"built-in-shaders",
                                "materials use the built-in glTF shaders; name your own in a frame file",
                                {frame.file}});
        if (shading.material->find(TextureRole::other))
            note_once(assumptions,
                      {"material-extensions",
                       "the built-in shaders leave out the textures of material extensions, such as clear coat",
                       {frame.file},
                       true});
    }
    const std::string_view usual = usual_fragment_shader(shading);
    if (!shading.material && !shading.has(Stage::fragment) && !usual.empty())
        note_once(assumptions, {"built-in-shaders",
                                fmt::format("'{}' names no fragment shader, so it uses {}{}", shading.draw->name,
                                            built_in_prefix, usual),
                                shading.draw->where});
    fall_back(Stage::vertex, shading.draw->kind() == DrawKind::fullscreen ? "fullscreen" : "mesh");
    fall_back(Stage::fragment, usual);

    const std::shared_ptr<const ShaderModule>& fragment = shading.shader(Stage::fragment).module;
    const bool lit = fragment == built_in_shader("metallic_roughness") || fragment == built_in_shader("lighting");
    const std::map<std::uint32_t, double> features =
        features_of(frame, shading, lit ? built_in_lights(frame, shading, assumptions) : 0);
    for (FrameShader& shader : shading.settings.shaders)
        if (shader.module && is_built_in(*shader.module)) shader.constants.insert(features.begin(), features.end());
}

/// Pricing follows these wherever running a shader does not decide its way.
void assume_given_numbers(DrawSettings& settings) {
    std::map<std::string, double> numbers;
    for (const std::shared_ptr<const GivenValue>& value : settings.uniforms) {
        if (value->is_engines) continue;
        const std::vector<GivenValue::Part>& parts = value->parts;
        for (std::size_t i = 0; i < parts.size() && parts.size() <= 4; ++i) {
            const std::string name = parts.size() == 1 ? value->name : value->name + '.' + std::string_view("xyzw")[i];
            const auto* number = std::get_if<double>(&parts[i]);
            if (!number) {
                numbers.erase(name);
                break;
            }
            numbers[name] = *number;
        }
    }
    for (FrameShader& shader : settings.shaders)
        if (shader.module && !is_built_in(*shader.module)) shader.assumed = numbers;
}

}  // namespace

bool is_transparent(const Frame& frame, const Material& material) { return *material_settings(frame, material).blend; }

void choose_settings(const Frame& frame, Shading& shading, std::vector<Assumption>& assumptions) {
    shading.settings = shading.material ? scene_settings(frame, shading) : shading.draw->settings;
    choose_state(frame, shading);
    if (shading.draw->kind() != DrawKind::dispatch) choose_shaders(frame, shading, assumptions);
    assume_given_numbers(shading.settings);
}

}  // namespace drawcost::inline frame_model
