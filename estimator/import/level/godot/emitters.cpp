#include "estimator/import/level/godot/emitters.h"

#include <string>
#include <string_view>

namespace drawcost::godot {

Emitter emitter_of(const Node& node, Library& library) {
    if (!node["emitting"].flag(true)) return {};
    const Asset process = library.find(node["process_material"]);
    const bool is_flat = node.type.ends_with("2D");
    const auto setting = [&](std::string_view key) -> const Value& { return process ? process[key] : node[key]; };
    const auto middle = [&](const std::string& key, float usual) {
        return (setting(key + "_min").real(usual) + setting(key + "_max").real(usual)) / 2;
    };
    Emitter emitter{.count = node["amount"].integer(8),
                    .lifetime = node["lifetime"].real(1),
                    .direction = setting("direction").vec3({1, 0, 0}),
                    .spread = glm::radians(setting("spread").real(45)),
                    .speed = middle("initial_velocity", 0),
                    .gravity = setting("gravity").vec3({0, is_flat && !process ? 980 : -9.8F, 0}),
                    .scale = middle(process ? "scale" : "scale_amount", 1)};
    constexpr int box = 3;
    const int shape = setting("emission_shape").integer();
    if (shape != 0) emitter.extent = glm::vec3(setting("emission_sphere_radius").real(1) * 0.8F);
    if (shape == box)
        emitter.extent =
            setting(is_flat && !process ? "emission_rect_extents" : "emission_box_extents").vec3(glm::vec3(1));
    // A curve mostly takes them from their full size to nothing.
    if (setting(process ? "scale_curve" : "scale_amount_curve")) emitter.scale *= 0.6F;
    return emitter;
}

const Value& sprite_texture(const Node& node, Library& library) {
    const Value& animations = library.find(node["sprite_frames"])["animations"];
    const Value* chosen = &animations.item(0);
    for (const Value& animation : animations.items)
        if (animation["name"].text == node["animation"].text) chosen = &animation;
    return *chosen ? (*chosen)["frames"].item(0)["texture"] : node["texture"];
}

glm::vec2 sprite_size(const Node& node, glm::vec2 texture_size) {
    const glm::vec4 region = node["region_rect"].vec4();
    return (node["region_enabled"].flag() ? glm::vec2(region.z, region.w) : texture_size) /
           glm::max(glm::vec2(node["hframes"].real(1), node["vframes"].real(1)), 1.0F);
}

}  // namespace drawcost::godot
