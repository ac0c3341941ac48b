#include "estimator/import/level/godot/standard_material.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "estimator/import/level/frame_builder.h"

namespace drawcost::godot {
namespace {

std::string_view choice(const Value& value, std::initializer_list<std::string_view> choices, int usual = 0) {
    return std::data(choices)[std::clamp(value.integer(usual), 0, static_cast<int>(choices.size()) - 1)];
}

std::string_view blend_mode(const Asset& material) {
    return choice(material["blend_mode"], {"blend_mix", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"});
}

int transparency_of(const Asset& material) {
    const int own = material["transparency"].integer();
    if (own == 0 && material["distance_fade_mode"].integer() > 1) return 3;
    return own == 0 && (material["distance_fade_mode"].flag() || material["proximity_fade_enabled"].flag()) ? 1 : own;
}

std::string spatial_shader(const Asset& material) {
    std::string modes = fmt::format(
        "{}, {}, {}, {}, {}", blend_mode(material),
        choice(material["cull_mode"], {"cull_back", "cull_front", "cull_disabled"}),
        choice(material["diffuse_mode"], {"diffuse_burley", "diffuse_lambert", "diffuse_lambert_wrap", "diffuse_toon"}),
        choice(material["specular_mode"], {"specular_schlick_ggx", "specular_toon", "specular_disabled"}),
        choice(material["depth_draw_mode"], {"depth_draw_opaque", "depth_draw_always", "depth_draw_never"}));
    modes += choice(material["shading_mode"], {", unshaded", "", ", vertex_lighting"}, 1);
    if (transparency_of(material) == 4) modes += ", depth_prepass_alpha";
    using Feature = std::pair<const char*, const char*>;
    for (const auto& [property, mode] :
         std::initializer_list<Feature>{{"no_depth_test", "depth_test_disabled"},
                                        {"disable_receive_shadows", "shadows_disabled"},
                                        {"disable_ambient_light", "ambient_light_disabled"},
                                        {"disable_fog", "fog_disabled"}})
        if (material[property].flag()) modes.append(", ").append(mode);

    std::string text = fmt::format("shader_type spatial;\nrender_mode {};\n#define TRANSPARENCY {}\n", modes,
                                   transparency_of(material));
    if (material.type() == "ORMMaterial3D") text += "#define ORM\n";
    for (const auto& [property, macro] : std::initializer_list<Feature>{{"vertex_color_use_as_albedo", "VERTEX_COLOR"},
                                                                        {"normal_enabled", "NORMAL_MAPPED"},
                                                                        {"emission_enabled", "EMISSIVE"},
                                                                        {"ao_enabled", "AO_MAP"},
                                                                        {"rim_enabled", "RIM_LIGHT"},
                                                                        {"clearcoat_enabled", "COATED"},
                                                                        {"anisotropy_enabled", "ANISOTROPIC"},
                                                                        {"backlight_enabled", "BACKLIT"},
                                                                        {"detail_enabled", "DETAIL"},
                                                                        {"refraction_enabled", "REFRACTION"},
                                                                        {"proximity_fade_enabled", "PROXIMITY_FADE"},
                                                                        {"distance_fade_mode", "DISTANCE_FADE"},
                                                                        {"uv1_triplanar", "TRIPLANAR"},
                                                                        {"billboard_mode", "BILLBOARD"},
                                                                        {"grow", "GROW"},
                                                                        {"heightmap_deep_parallax", "DEEP_PARALLAX"}})
        if (material[property].flag()) text += fmt::format("#define {}\n", macro);
    if (material["heightmap_enabled"].flag() && !material["uv1_triplanar"].flag()) text += "#define HEIGHTMAP\n";
    return text.append(level_shader("godot/shaders/standard.gdshader"));
}

}  // namespace

bool is_standard_material(std::string_view type) { return type == "StandardMaterial3D" || type == "ORMMaterial3D"; }

std::string standard_shader(const Asset& material, std::string_view usual_type) {
    const std::string_view type =
        material.type().empty() || material.type() == "ShaderMaterial" ? usual_type : material.type();
    if (type == "CanvasItemMaterial")
        return fmt::format("shader_type canvas_item;\nrender_mode {}{};\n", blend_mode(material),
                           material["light_mode"].integer() == 1 ? ", unshaded" : "");
    if (type == "ParticleProcessMaterial") return std::string(level_shader("godot/shaders/particles.gdshader"));
    if (type == "PanoramaSkyMaterial" || type == "ProceduralSkyMaterial" || type == "PhysicalSkyMaterial")
        return fmt::format("#define {}\n{}{}", type, material["sky_cover"] ? "#define COVERED\n" : "",
                           level_shader("godot/shaders/sky.gdshader"));
    return spatial_shader(material);
}

}  // namespace drawcost::godot
