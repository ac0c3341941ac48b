#include "estimator/import/level/godot/canvas_passes.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

namespace drawcost::godot {
namespace {

/// From the world's canvas to the screen.
glm::mat4 view_of(const Canvas& canvas, glm::vec2 screen) {
    if (!canvas.camera) return glm::mat4(1);
    const Node& camera = *canvas.camera->node;
    const glm::vec2 zoom = glm::max(glm::abs(camera["zoom"].vec2({1, 1})), 0.001F);
    glm::vec2 corner = glm::vec2(canvas.camera->world[3]) -
                       (camera["anchor_mode"].integer(1) == 1 ? screen / zoom / 2.0F : glm::vec2(0));
    corner = glm::max(corner, {camera["limit_left"].real(-1e7F), camera["limit_top"].real(-1e7F)});
    corner = glm::min(corner,
                      glm::vec2(camera["limit_right"].real(1e7F), camera["limit_bottom"].real(1e7F)) - screen / zoom);
    return glm::translate(glm::scale(glm::mat4(1), {zoom, 1}), {-corner - camera["offset"].vec2(), 0});
}

struct Batch {
    const CanvasItem* first = nullptr;
    std::string texture;
    std::vector<CanvasLight> lights;  ///< On the screen.
    MeshData mesh;
};

std::vector<Batch> batches_of(const Context& context, Canvas& canvas) {
    const glm::vec2 screen(context.viewport.width, context.viewport.height);
    const glm::mat4 view = view_of(canvas, screen);
    // A wider screen shows more at the sides.
    const Box shown{{-screen.y / 4, 0, -1}, {screen.x + screen.y / 4, screen.y, 1}};
    std::ranges::stable_sort(canvas.items, {}, &CanvasItem::order);
    std::vector<Batch> batches;
    for (CanvasItem& item : canvas.items) {
        Box bounds;
        for (glm::vec3& position : item.mesh.positions)
            bounds.add(position = item.follows_camera ? glm::vec3(view * glm::vec4(position, 1)) : position);
        if (!overlap(bounds, shown)) continue;
        constexpr std::size_t most_lights = 15;
        std::vector<CanvasLight> lights;
        for (const CanvasLight& light : canvas.lights)
            if (item.follows_camera && lights.size() < most_lights && overlap(moved(light.area, view), bounds))
                lights.push_back({moved(light.area, view), light.shadow_taps});
        const std::optional<TextureBinding> texture = context.materials.texture(item.texture);
        const std::string name = texture ? texture->name : std::string(item.theme_image);
        if (batches.empty() || batches.back().texture != name ||
            batches.back().first->order.first != item.order.first ||
            batches.back().first->material.resource != item.material.resource ||
            batches.back().lights.size() != lights.size())
            batches.push_back({&item, name, std::move(lights)});
        MeshData& mesh = batches.back().mesh;
        for (const std::uint32_t index : item.mesh.indices)
            mesh.indices.push_back(index + static_cast<std::uint32_t>(mesh.positions.size()));
        mesh.positions.insert(mesh.positions.end(), item.mesh.positions.begin(), item.mesh.positions.end());
        mesh.uvs.insert(mesh.uvs.end(), item.mesh.uvs.begin(), item.mesh.uvs.end());
        mesh.colors.insert(mesh.colors.end(), item.mesh.colors.begin(), item.mesh.colors.end());
    }
    return batches;
}

DrawSettings batch_settings(const Context& context, const Batch& batch, bool& reads_screen) {
    const int taps =
        batch.lights.empty() ? 0 : std::ranges::max(batch.lights, {}, &CanvasLight::shadow_taps).shadow_taps;
    const Asset& material = batch.first->material;
    const Modules& modules = context.materials.modules(
        material, "CanvasItemMaterial",
        {fmt::format("DRAWCOST_CANVAS_LIGHTS={}", batch.lights.size()), fmt::format("DRAWCOST_CANVAS_TAPS={}", taps)});
    reads_screen = !uniforms_with(modules, "hint_screen_texture").empty();
    DrawSettings settings = context.materials.settings(material, modules);
    TextureBinding& texture = settings.textures["TEXTURE"] =
        context.materials.texture(batch.first->texture)
            .value_or(plain_texture("Godot's default texture", glm::vec4(1), {4, 4}));
    texture.sampler.filter =
        context.settings["rendering/textures/canvas_textures/default_texture_filter"].integer(1) == 0
            ? FilterMode::nearest
            : FilterMode::bilinear;
    give(settings, "TEXTURE_PIXEL_SIZE", {1.0 / texture.layout.width, 1.0 / texture.layout.height});
    std::vector<double> areas;
    for (const CanvasLight& light : batch.lights) {
        const glm::vec3 size = glm::max(light.area.max - light.area.min, 1.0F);
        areas.insert(areas.end(), {light.area.min.x, light.area.min.y, 1 / size.x, 1 / size.y});
    }
    give(settings, "drawcost_light_areas", areas);
    if (!areas.empty())
        settings.textures["drawcost_light_texture"] =
            plain_texture("the 2D lights' atlas", glm::vec4(0.3F), {512, 512});
    return settings;
}

}  // namespace

void add_canvas_passes(const Context& context, Canvas canvas, std::size_t viewport, std::deque<Primitive>& primitives) {
    FrameBuilder& builder = context.builder;
    const glm::vec2 screen(context.viewport.width, context.viewport.height);
    // From behind, so that the canvas's Y runs down the screen.
    const Camera camera{.name = "canvas",
                        .world = looking_along({screen / 2.0F, -1}, {0, 0, 1}, {0, -1, 0}),
                        .orthographic = true,
                        .half_height = screen.y / 2,
                        .far_plane = 2};
    const bool is_first = std::ranges::none_of(builder.frame.passes, [&](const Pass& pass) {
        return std::ranges::count(pass.targets, viewport, &PassTarget::attachment) > 0;
    });
    std::optional<std::size_t> scene;
    std::optional<std::size_t> copy;
    const auto start_pass = [&](const std::string& name, bool clears) {
        if (!scene) scene = builder.add_scene();
        const glm::vec4 clear =
            context.settings["rendering/environment/defaults/default_clear_color"].vec4(glm::vec4(0.3F));
        Pass& pass =
            builder.add_pass(name, PassKind::ui,
                             {{viewport, clears ? LoadOp::clear : LoadOp::load, {}, {{clear.r, clear.g, clear.b, 1}}}});
        pass.camera = camera;
        FrameBuilder::draw_scene(pass, "canvas", *scene, MaterialSet::all, DrawOrder::as_stored);
    };
    if (is_first) start_pass("2D", true);
    std::optional<int> layer;
    for (Batch& batch : batches_of(context, canvas)) {
        // Under Vulkan each layer is a pass.
        const int own_layer = batch.first->order.first;
        const bool is_next_layer =
            std::exchange(layer, own_layer).value_or(own_layer) != own_layer && !context.is_compatibility();
        if (is_next_layer) scene.reset();
        bool reads_screen = false;
        DrawSettings settings = batch_settings(context, batch, reads_screen);
        // The screen is copied once, for the first item that reads it.
        const bool copies = reads_screen && !copy;
        if (copies) copy = context.add_target("2D screen copy", "rgba8");
        if (copies) scene = builder.add_scene();
        if (!scene) start_pass(is_next_layer ? fmt::format("2D layer {}", own_layer) : "2D", false);
        const std::uint32_t material =
            builder.add_material(*scene, batch.first->material ? batch.first->material.name() : "canvas",
                                 std::move(settings), batch.first->node->where);
        if (reads_screen)
            context.bind_hinted(builder.frame.materials.size() - 1, "hint_screen_texture", [&] { return *copy; });
        builder.place(*scene, primitives.emplace_back(make_primitive(std::move(batch.mesh), context.library.storage)),
                      batch.texture, material, {.name = batch.first->node->path()});
        if (!copies) continue;
        context.copy_screen(*copy, viewport);
        start_pass("2D after the copy", false);
    }
    if (!canvas.items.empty())
        builder.assume(
            "canvas",
            "2D and controls are laid out for the project's viewport, with rough sizes for text and containers");
}

}  // namespace drawcost::godot
