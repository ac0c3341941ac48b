// The uniforms that a dialect's engine declares, or that our own shaders have, where their names do not tell.

#include <map>

#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/frame/compose/values/context.h"

namespace drawcost::binding {
namespace {

struct Row {
    std::string_view dialects;
    std::string_view names;
    std::string_view parts;
    bool is_chosen = false;
};

constexpr std::string_view built_in = "-";
constexpr std::string_view libretro = "libretro-slang libretro-glsl";

constexpr auto rows = std::to_array<Row>({
    {"shadertoy", "iResolution", "screen_size"},
    {"shadertoy", "iChannelResolution", "texture_size(iChannel#)"},
    {"shadertoy", "iTime iGlobalTime iChannelTime iFrame iGlobalFrame iMouse", "0", true},
    {"shadertoy", "iTimeDelta iGlobalDelta", "0.016666667", true},
    {"shadertoy", "iFrameRate", "60", true},
    {"shadertoy", "iSampleRate", "44100"},
    {"gl-transitions", "progress", "0.5", true},
    {"gl-transitions", "ratio", "aspect"},
    {libretro, "MVP MVPMatrix", "unit_square"},
    {libretro, "OutputSize FinalViewportSize", "screen_size"},
    {libretro, "FrameCount", "0", true},
    {libretro, "FrameTimeDelta", "16667", true},
    {libretro, "OriginalFPS", "60", true},
    {libretro, "FrameDirection TotalSubFrames CurrentSubFrame", "1"},
    {libretro, "Rotation", "0"},
    {"godot", "TIME", "0", true},
    {"godot", "drawcost_model", "model"},
    {"godot", "drawcost_view", "view"},
    {"godot", "drawcost_projection", "projection"},
    {"godot", "INV_VIEW_MATRIX", "inverse_view"},
    {"godot", "INV_PROJECTION_MATRIX", "inverse_projection"},
    {"godot", "drawcost_clip_from_item", "model_view_projection"},
    {"godot", "drawcost_world_from_screen", "inverse_view_projection_screen"},
    {"godot", "drawcost_shadow_from_world", "shadow_view_projection_screen"},
    {"godot", "drawcost_shadow_texel", "shadow_texel"},
    {"godot", "drawcost_cascade_ends", "1000000"},
    {"godot", "drawcost_to_sun", "to_sun"},
    {"godot", "drawcost_sun_color", "sun_color"},
    {"godot", "drawcost_ambient INSTANCE_CUSTOM AT_HALF_RES_PASS AT_QUARTER_RES_PASS AT_CUBEMAP_PASS", "0"},
    {"godot", "POSITION", "camera_position"},
    {"godot", "SCREEN_PIXEL_SIZE", "screen_texel"},
    {"godot", "VIEWPORT_SIZE", "screen_size"},
    {"threejs", "isOrthographic", "0", true},
    {"gamemaker", "gm_Matrices", "view projection model model_view model_view_projection"},

    {built_in, "clip_from_world", "view_projection"},
    {built_in, "world_from_mesh", "model"},
    {built_in, "shadow_from_world", "shadow_view_projection_screen"},
    {built_in, "world_from_screen", "inverse_view_projection_screen"},
    {built_in, "uv_axes", "uv_axes"},
    {built_in, "uv_offset", "uv_offset"},
    {built_in, "skin.joints", "joints"},
    // Vertices come to it with their morph targets applied.
    {built_in, "vertex_count morph_weights morphs.offsets", "zero"},
    {built_in, "base_color", "base_color"},
    {built_in, "emissive", "emissive"},
    {built_in, "metallic", "metallic"},
    {built_in, "roughness", "roughness"},
    {built_in, "normal_scale", "normal_scale"},
    {built_in, "occlusion_strength", "occlusion_strength"},
    {built_in, "alpha_cutoff", "alpha_cutoff"},
    {built_in, "eye", "camera_position"},
    {built_in, "sun_direction", "to_sun"},
    {built_in, "sun_color", "sun_color"},
    {built_in, "sky_color", "0.25 0.29 0.36"},
    {built_in, "ground_color", "0.12 0.11 0.1"},
    {built_in, "lights.position", "light_sphere"},
    {built_in, "lights.direction", "light_cone"},
    {built_in, "lights.color", "light_color"},
    {built_in, "blur.offsets", "corner_texels"},
    {built_in, "exposure", "0.8"},
    {built_in, "bloom", "0.08"},
    // Narkowicz's fit to the ACES curve, over the first factor of its denominator.
    {built_in, "curve", "1.0329 0.0123 0.2428 0.0576"},
});

GivenValue value_of(std::string_view name, std::string_view parts) {
    GivenValue value{.name = std::string(name)};
    for (const std::string_view part : split(parts, ' ')) {
        const std::optional<double> number = to_number<double>(part);
        value.parts.push_back(number ? GivenValue::Part(*number) : std::string(part));
    }
    return value;
}

}  // namespace

std::span<const UsualValue> usual_values(std::string_view dialect) {
    static const auto by_dialect = [] {
        std::map<std::string_view, std::vector<UsualValue>> all;
        for (const Row& row : rows)
            for (const std::string_view owner : split(row.dialects, ' '))
                for (const std::string_view name : split(row.names, ' '))
                    all[owner].push_back({value_of(name, row.parts), row.is_chosen});
        return all;
    }();
    const auto found = by_dialect.find(dialect.empty() ? built_in : dialect);
    return found == by_dialect.end() ? std::span<const UsualValue>() : found->second;
}

}  // namespace drawcost::binding
