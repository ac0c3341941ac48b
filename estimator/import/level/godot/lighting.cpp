#include "estimator/import/level/godot/lighting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

namespace drawcost::godot {
namespace {

// What the Mobile renderer lists for one object.
constexpr std::size_t most_of_a_kind = 8;
constexpr std::size_t rows_of_an_item = 7;

bool has_shadow(const Placed* light) { return (*light->node)["shadow_enabled"].flag(); }
bool is_spot(const Placed& light) { return light.node->type == "SpotLight3D"; }
float range_of(const Placed& light) {
    return std::max((*light.node)[is_spot(light) ? "spot_range" : "omni_range"].real(5), 0.001F);
}
glm::vec3 color_of(const Placed& light) {
    return glm::vec3(linear_color((*light.node)["light_color"].vec4(glm::vec4(1)))) *
           (*light.node)["light_energy"].real(1);
}
glm::vec3 toward(const Placed& light) { return glm::normalize(glm::vec3(light.world[2])); }

glm::vec3 half_size(const Placed& item) {
    return glm::max((*item.node)["size"].vec3(glm::vec3(item.node->type == "Decal" ? 2 : 20)) / 2.0F, 0.001F);
}

Box bounds_of(const Placed& item) {
    if (!item.node->type.ends_with("Light3D")) return moved({-half_size(item), half_size(item)}, item.world);
    const float range = range_of(item);
    if (!is_spot(item)) return {glm::vec3(item.world[3]) - range, glm::vec3(item.world[3]) + range};
    const float side = range * std::sin(glm::radians(std::min((*item.node)["spot_angle"].real(45), 90.0F)));
    return moved({{-side, -side, -range}, {side, side, 0}}, item.world);
}

bool shares_layer(const Value& mask, const Object& object) {
    const auto bits = [](const Value& value, double usual) {
        return static_cast<std::uint64_t>(std::clamp(value.number(usual), 0.0, 5e9));
    };
    return (bits(mask, 0xFFFFF) & bits((*object.node)["layers"], 1)) != 0;
}

void append(std::vector<double>& numbers, glm::vec4 row) {
    numbers.insert(numbers.end(), {row.x, row.y, row.z, row.w});
}
void append(std::vector<double>& numbers, glm::vec3 row) { numbers.insert(numbers.end(), {row.x, row.y, row.z}); }

void append_rows(std::vector<double>& numbers, const glm::mat4& transform) {
    for (int row = 0; row < 3; ++row) append(numbers, glm::transpose(transform)[row]);
}

/// In the order in which lights.glsl reads them.
void append_light(std::vector<double>& items, const Placed& light) {
    append(items, glm::vec4(glm::vec3(light.world[3]), 1 / range_of(light)));
    append(items,
           glm::vec4(color_of(light), (*light.node)[is_spot(light) ? "spot_attenuation" : "omni_attenuation"].real(1)));
    const float edge = std::min(std::cos(glm::radians((*light.node)["spot_angle"].real(45))), 0.999F);
    append(items, is_spot(light) ? glm::vec4(toward(light), -edge) / (1 - edge) : glm::vec4(0, 0, 0, 1));
    append_rows(items, glm::inverse(light.world));
    append(items, glm::vec4(0.1F, 0.1F, 0, 0.01F));
}

void append_box(std::vector<double>& items, const Placed& box) {
    glm::mat4 world = box.world;
    const bool is_decal = box.node->type == "Decal";
    for (int axis = 0; axis < 3 && is_decal; ++axis) world[axis] *= half_size(box)[axis];
    append_rows(items, glm::inverse(world));
    append(items, glm::vec4(half_size(box), 1));
    items.resize(items.size() + 4 * (rows_of_an_item - 4));
}

}  // namespace

Lighting::Lighting(const Context& context, const World& world, const Asset& environment)
    : context_(context), world_(world), environment_(environment) {
    constexpr int sky_background = 2;
    constexpr int sky_only = 2;
    has_sky_ = environment["background_mode"].integer() == sky_background && environment["sky"];
    for (const Placed& sun : world.suns)
        if ((*sun.node)["sky_mode"].integer() != sky_only && suns_.size() < most_of_a_kind) suns_.push_back(&sun);
    std::ranges::stable_partition(suns_, has_shadow);
    scene_defines_ = {fmt::format("DRAWCOST_TONEMAP={}", environment["tonemap_mode"].integer())};
    if (environment["fog_enabled"].flag()) scene_defines_.emplace_back("DRAWCOST_FOG");
}

const Placed* Lighting::shadowed_sun() const {
    return !suns_.empty() && has_shadow(suns_.front()) ? suns_.front() : nullptr;
}

std::vector<double> Lighting::cascade_ends() const {
    if (!shadowed_sun()) return {};
    const Node& sun = *shadowed_sun()->node;
    std::vector<double> ends{sun["directional_shadow_split_1"].number(0.1),
                             sun["directional_shadow_split_2"].number(0.2),
                             sun["directional_shadow_split_3"].number(0.5)};
    ends.resize((std::size_t{1} << std::clamp(sun["directional_shadow_mode"].integer(2), 0, 2)) - 1);
    ends.push_back(1);
    return ends;
}

double Lighting::shadow_distance() const {
    const double distance = shadowed_sun() ? (*shadowed_sun()->node)["directional_shadow_max_distance"].number(100) : 0;
    return distance > 0 && !context_.builder.frame.cameras.front().orthographic
               ? distance
               : context_.builder.frame.cameras.front().far_plane;
}

int Lighting::taps(const char* kind) const {
    const int quality =
        std::clamp(context_.settings.integer(
                       fmt::format("rendering/lights_and_shadows/{}_shadow/soft_shadow_filter_quality", kind), 2, 0),
                   0, 5);
    return (context_.is_compatibility() ? std::array{1, 1, 5, 5, 13, 13} : std::array{1, 1, 4, 8, 16, 32})
        .at(static_cast<std::size_t>(quality));
}

std::vector<Reach> Lighting::reach_of(const Object& object) const {
    Reach reach{.has_lightmap =
                    world_.has_lightmap && (*object.node)["gi_mode"].integer(1) == 1 &&
                    object.mesh->surfaces.front().levels.front().primitive.find(Semantic::texcoord, 1) != nullptr};
    const auto reaching = [&](const std::vector<Placed>& all, const char* mask, std::size_t most) {
        std::vector<const Placed*> found;
        for (const Placed& item : all) {
            const bool is_baked = reach.has_lightmap && (*item.node)["light_bake_mode"].integer() == 1;
            if (found.size() < most && !is_baked && overlap(bounds_of(item), object.bounds) &&
                shares_layer((*item.node)[mask], object))
                found.push_back(&item);
        }
        return found;
    };
    reach.lights = reaching(world_.lights, "light_cull_mask", 2 * most_of_a_kind);
    for (const bool spot : {false, true}) {
        std::size_t seen = 0;
        std::erase_if(reach.lights,
                      [&](const Placed* light) { return is_spot(*light) == spot && ++seen > most_of_a_kind; });
    }
    const auto unshadowed = std::ranges::stable_partition(reach.lights, has_shadow).begin();
    reach.probes = reaching(world_.probes, "reflection_mask", context_.is_compatibility() ? 2 : most_of_a_kind);
    if (!context_.is_compatibility()) {
        reach.decals = reaching(world_.decals, "cull_mask", most_of_a_kind);
        return {std::move(reach)};
    }
    const auto first_apart =
        reach.lights.begin() + (shadowed_sun() == nullptr && unshadowed != reach.lights.begin() ? 1 : 0);
    std::vector<Reach> draws(1);
    for (auto light = first_apart; light != unshadowed; ++light)
        draws.push_back({.lights = {*light}, .is_additive = true});
    reach.lights.erase(first_apart, unshadowed);
    draws.front() = std::move(reach);
    return draws;
}

std::vector<std::string> Lighting::defines(const Reach& reach) const {
    std::vector<std::string> all = scene_defines_;
    const auto define = [&](const char* name, auto value) {
        if (value != 0) all.push_back(fmt::format("DRAWCOST_{}={}", name, value));
    };
    const ProjectSettings& settings = context_.settings;
    const auto shadowed = std::ranges::count_if(reach.lights, has_shadow);
    all.push_back(fmt::format("DRAWCOST_SUNS={}", reach.is_additive ? 0 : suns_.size()));
    define("LOCAL_LIGHTS", reach.lights.size());
    define("SHADOWED_LIGHTS", shadowed);
    define("LOCAL_TAPS", shadowed > 0 ? taps("positional") : 0);
    define("LAMBERT", settings.integer("rendering/shading/overrides/force_lambert_over_burley", 0, 1));
    define("MODE_vertex_lighting", settings["rendering/shading/overrides/force_vertex_shading"].integer());
    define("MODE_ambient_light_disabled", reach.is_additive ? 1 : 0);
    if (reach.is_additive) return all;
    define("CASCADES", cascade_ends().size());
    define("SUN_TAPS", shadowed_sun() ? taps("directional") : 0);
    define("SKY", has_sky_ ? 1 : 0);
    define("SKY_LAYERS",
           context_.is_compatibility()
               ? 0
               : settings.integer("rendering/reflections/sky_reflections/texture_array_reflections", 1, 0));
    define("PROBES", reach.probes.size());
    define("DECALS", reach.decals.size());
    define("LIGHTMAP", reach.has_lightmap ? 1 : 0);
    return all;
}

void Lighting::give_values(const Reach& reach, DrawSettings& settings) const {
    std::vector<double> directions;
    std::vector<double> colors;
    for (const Placed* sun : suns_) {
        append(directions, toward(*sun));
        append(colors, color_of(*sun));
    }
    give(settings, "drawcost_to_sun", directions);
    give(settings, "drawcost_sun_color", colors);
    std::vector<double> ends = cascade_ends();
    ends.resize(4, 1);
    for (double& end : ends) end *= shadow_distance();
    give(settings, "drawcost_cascade_ends", ends);
    if (shadow_map)
        settings.textures["drawcost_shadow_map"].attachment = shadow_map;
    else
        give(settings, "drawcost_shadow_texel", {1.0 / 2048});

    std::vector<double> disc;
    constexpr int disc_size = 32;
    constexpr double golden_angle = 2.39996;
    for (int i = 0; i < disc_size; ++i)
        disc.insert(disc.end(),
                    {std::sqrt(i + 0.5) * std::cos(i * golden_angle), std::sqrt(i + 0.5) * std::sin(i * golden_angle)});
    give(settings, "drawcost_shadow_disc", disc);

    std::vector<double> items;
    std::vector<double> starts;
    for (const auto& [list, first] :
         {std::pair(&reach.lights, 0U), std::pair(&reach.probes, 16U), std::pair(&reach.decals, 24U)}) {
        if (!list->empty()) starts.resize(first);
        for (const Placed* item : *list) {
            starts.push_back(static_cast<double>(items.size()) / 4);
            (list == &reach.lights ? append_light : append_box)(items, *item);
        }
    }
    give(settings, "drawcost_items", items);
    if (starts.size() == 1) starts.push_back(0);
    give(settings, "drawcost_item_starts", starts);

    constexpr int from_color = 2;
    const bool is_colored = environment_["ambient_light_source"].integer() == from_color;
    const glm::vec4 ambient = is_colored ? linear_color(environment_["ambient_light_color"].vec4()) *
                                               environment_["ambient_light_energy"].real(1)
                                         : glm::vec4(has_sky_ ? 0 : 0.07F);
    const glm::vec4 fog = linear_color(environment_["fog_light_color"].vec4({0.52F, 0.55F, 0.61F, 1}));
    give(settings, "drawcost_ambient", {ambient.r, ambient.g, ambient.b});
    give(settings, "drawcost_fog", {fog.r, fog.g, fog.b, environment_["fog_density"].number(0.01)});
    give(settings, "CAMERA_VISIBLE_LAYERS", {0xFFFFF});

    const int atlas =
        context_.settings.integer("rendering/lights_and_shadows/positional_shadow/atlas_size", 4096, 2048);
    settings.textures["drawcost_radiance"] = plain_texture(
        "the sky's radiance", glm::vec4(glm::vec3(is_colored ? 0.05F : 0.3F), 1), {256, 256}, "rgb10a2", true);
    if (std::ranges::any_of(reach.lights, has_shadow))
        settings.textures["drawcost_shadow_atlas"] =
            plain_texture("the shadow atlas", std::nullopt, {atlas, atlas}, "d16");
    if (!reach.decals.empty())
        settings.textures["drawcost_decals"] =
            plain_texture("the decal atlas", glm::vec4(0.5F), {512, 512}, "rgba8", true);
    if (reach.has_lightmap)
        settings.textures["drawcost_lightmap"] = plain_texture("the lightmap", glm::vec4(0.5F), {1024, 1024}, "rgb9e5");
}

void Lighting::give_sky_values(DrawSettings& settings) const {
    for (std::size_t i = 0; i < 4; ++i) {
        const Placed* sun = i < world_.suns.size() ? &world_.suns[i] : nullptr;
        const glm::vec3 way = sun ? toward(*sun) : glm::vec3(0, 1, 0);
        const glm::vec3 color = sun ? color_of(*sun) : glm::vec3(0);
        const std::string name = fmt::format("LIGHT{}_", i);
        const double is_enabled = sun ? 1 : 0;
        give(settings, name + "ENABLED", {&is_enabled, 1}, true);
        give(settings, name + "DIRECTION", {way.x, way.y, way.z});
        give(settings, name + "COLOR", {color.r, color.g, color.b});
        give(settings, name + "ENERGY", {1});
        give(settings, name + "SIZE", {0.01});
    }
}

}  // namespace drawcost::godot
