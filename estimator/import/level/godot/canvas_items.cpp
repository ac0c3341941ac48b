#include "estimator/import/level/godot/canvas_items.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <tuple>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include "base/text/text.h"
#include "estimator/import/level/godot/controls.h"
#include "estimator/import/level/godot/emitters.h"

namespace drawcost::godot {
namespace {

struct Inherited {
    glm::mat4 transform{1};
    glm::vec2 size{0};  ///< That anchors are shares of.
    std::pair<int, int> order;
    bool follows_camera = true;
    glm::vec4 tint{1};
    Asset material;
};

bool is_node_2d(const Node& node) {
    return node.type.ends_with("2D") || node.type.starts_with("TileMap") || node.type == "ParallaxLayer" ||
           node.type == "TouchScreenButton" || node.type == "CanvasGroup";
}

glm::mat4 placed(glm::vec2 position, const Node& node) {
    return glm::scale(glm::rotate(glm::translate(glm::mat4(1), {position, 0}), node["rotation"].real(), {0, 0, 1}),
                      {node["scale"].vec2({1, 1}), 1});
}

struct Cell {
    glm::ivec2 place;
    int source = 0;
    glm::ivec2 tile;
};

/// Each cell is six 16-bit numbers, in a TileMap's list of integers as in a TileMapLayer's bytes.
std::vector<Cell> cells_of(const Node& node) {
    std::string bytes = node["tile_map_data"].text.substr(std::min<std::size_t>(2, node["tile_map_data"].text.size()));
    for (int layer = 0; layer < 32 && node.type == "TileMap"; ++layer) {
        for (const double number : node[fmt::format("layer_{}/tile_data", layer)].numbers) {
            const auto word = std::bit_cast<std::array<char, 4>>(Value::of_number(number).integer());
            bytes.append(word.begin(), word.end());
        }
    }
    std::vector<Cell> cells;
    for (std::array<std::int16_t, 6> words{}; (cells.size() + 1) * sizeof words <= bytes.size();) {
        std::memcpy(words.data(), &bytes[cells.size() * sizeof words], sizeof words);
        cells.push_back({{words[0], words[1]}, words[2], {words[3], words[4]}});
    }
    return cells;
}

class Reader {
public:
    const Node* root = nullptr;
    explicit Reader(const Context& context) : context_(context), library_(context.library) {}

    Canvas canvas;

    void visit(const Node& node, Inherited own, const Rect* given = nullptr) {
        const bool is_layer = node.type == "CanvasLayer" || node.type == "ParallaxBackground";
        const bool is_item = is_control(node) || is_node_2d(node);
        if ((node.type == "SubViewport" && &node != root) || node.type.ends_with("Dialog") ||
            node.type.starts_with("Popup") || ((is_item || is_layer) && !node["visible"].flag(true)))
            return;
        const glm::vec2 screen(context_.viewport.width, context_.viewport.height);
        if (!is_item) own = {.size = screen, .order = {own.order.first, 0}, .follows_camera = own.follows_camera};
        if (is_layer)
            own = {.size = screen,
                   .order = {node["layer"].integer(node.type == "CanvasLayer" ? 1 : -100), 0},
                   .follows_camera = false};
        if (is_item) {
            Rect rect{node["position"].vec2()};
            if (is_control(node)) rect = given ? *given : anchored_rect(node, own.size, context_);
            own.transform *= placed(rect.position, node);
            own.size = rect.size;
            own.order.second =
                std::clamp(own.order.second + std::clamp(node["z_index"].integer(), -4096, 4096), -4096, 4096);
            own.tint *= node["modulate"].vec4(glm::vec4(1));
            if (!node["use_parent_material"].flag()) own.material = library_.find(node["material"]);
            if (own.tint.a <= 0) return;
            draw(node, own);
        }
        const std::vector<Rect> rects = contained_rects(node, own.size, context_);
        for (std::size_t i = 0; i < node.children.size(); ++i)
            visit(*node.children[i], own, rects.empty() ? nullptr : &rects[i]);
    }

private:
    MeshData& add_item(const Node& node, const Inherited& own, const Value& texture,
                       std::string_view theme_image = {}) {
        return canvas.items
            .emplace_back(CanvasItem{&node, own.order, own.follows_camera, texture, own.material, {}, theme_image})
            .mesh;
    }

    static void add_vertex(MeshData& mesh, const glm::mat4& transform, glm::vec2 at, glm::vec2 uv, glm::vec4 color) {
        mesh.positions.emplace_back(transform * glm::vec4(at, 0, 1));
        mesh.uvs.push_back(uv);
        mesh.colors.push_back(color);
    }

    static void add_quad(MeshData& mesh, const glm::mat4& transform, Rect rect, glm::vec4 color,
                         Rect uvs = {{0, 0}, {1, 1}}) {
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (const glm::vec2 corner : {glm::vec2(0, 0), glm::vec2(1, 0), glm::vec2(0, 1), glm::vec2(1, 1)})
            add_vertex(mesh, transform, rect.position + corner * rect.size, uvs.position + corner * uvs.size, color);
        mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first + 2, first + 1, first + 3});
    }

    /// The part of its image that a sprite shows.
    Rect shown_part(const Node& node, const Value& texture, glm::vec2 size) {
        const std::optional<TextureBinding> image = context_.materials.texture(texture);
        const glm::vec2 whole = image ? glm::vec2(image->layout.width, image->layout.height) : glm::vec2(1);
        const glm::vec2 start = library_.find(texture)["region"].vec2() +
                                (node["region_enabled"].flag() ? node["region_rect"].vec2() : glm::vec2(0));
        return {start / whole, size / whole};
    }

    void draw(const Node& node, const Inherited& own) {
        const std::string& type = node.type;
        if (type == "Camera2D" && node["enabled"].flag(true) && !canvas.camera) canvas.camera = {&node, own.transform};
        if (type.ends_with("Light2D") && node["enabled"].flag(true))
            add_light(node, own);
        else if (type.ends_with("Sprite2D") || type == "TouchScreenButton")
            add_sprite(node, own);
        else if (type.starts_with("TileMap"))
            add_tiles(node, own);
        else if (type == "Polygon2D")
            add_polygon(node, own);
        else if (type.ends_with("Particles2D"))
            add_particles(node, own);
        else if (type.ends_with("MeshInstance2D"))
            context_.builder.omit("2D meshes are not priced", node.path(), node.where);
        else if (is_control(node))
            add_control(node, own);
    }

    void add_light(const Node& node, const Inherited& own) {
        const glm::vec3 half(node.type == "PointLight2D" ? context_.materials.texture_size(node["texture"]) *
                                                               node["texture_scale"].real(1) / 2.0F
                                                         : glm::vec2(1e6F),
                             1);
        const int taps =
            std::array{1, 5, 13}.at(static_cast<std::size_t>(std::clamp(node["shadow_filter"].integer(), 0, 2)));
        if (own.follows_camera)
            canvas.lights.push_back({moved({-half, half}, own.transform), node["shadow_enabled"].flag() ? taps : 0});
    }

    void add_sprite(const Node& node, const Inherited& own) {
        const bool is_button = node.type == "TouchScreenButton";
        const Value& texture = is_button ? node["texture_normal"] : sprite_texture(node, library_);
        const glm::vec2 size = sprite_size(node, context_.materials.texture_size(texture));
        if (texture)
            add_quad(add_item(node, own, texture), own.transform,
                     {node["offset"].vec2() - (node["centered"].flag(!is_button) ? size / 2.0F : glm::vec2(0)), size},
                     own.tint, shown_part(node, texture, size));
    }

    /// Godot culls tiles in squares of 16 cells.
    void add_tiles(const Node& node, const Inherited& own) {
        const Asset tiles = library_.find(node["tile_set"]);
        const glm::vec2 pitch = tiles["tile_size"].vec2({16, 16});
        std::map<std::tuple<int, int, int>, std::vector<Cell>> groups;
        for (const Cell& cell : cells_of(node))
            groups[{cell.source, cell.place.x >> 4, cell.place.y >> 4}].push_back(cell);
        for (const auto& [key, cells] : groups) {
            const Asset source = library_.find(tiles[fmt::format("sources/{}", std::get<0>(key))]);
            if (!source["texture"]) continue;
            const glm::vec2 size = source["texture_region_size"].vec2({16, 16});
            const glm::vec2 share = size / glm::max(context_.materials.texture_size(source["texture"]), 1.0F);
            MeshData& mesh = add_item(node, own, source["texture"]);
            for (const Cell& cell : cells) {
                // Any shape but a square has its odd rows set between the even ones.
                const glm::vec2 place =
                    tiles["tile_shape"].flag()
                        ? glm::vec2(static_cast<float>(cell.place.x) + ((cell.place.y & 1) != 0 ? 0.5F : 0),
                                    static_cast<float>(cell.place.y) / 2)
                        : glm::vec2(cell.place);
                add_quad(mesh, own.transform, {(place + 0.5F) * pitch - size / 2.0F, size}, own.tint,
                         {glm::vec2(cell.tile) * share, share});
            }
        }
    }

    void add_polygon(const Node& node, const Inherited& own) {
        const std::vector<double>& corners = node["polygon"].numbers;
        if (corners.size() < 6) return;
        const glm::vec2 image = glm::max(context_.materials.texture_size(node["texture"]), 1.0F);
        MeshData& mesh = add_item(node, own, node["texture"]);
        for (std::uint32_t i = 0; i < corners.size() / 2; ++i) {
            const glm::vec2 at(Value::of_number(corners[std::size_t{2} * i]).real(),
                               Value::of_number(corners[std::size_t{2} * i + 1]).real());
            add_vertex(mesh, own.transform, at + node["offset"].vec2(), at / image,
                       own.tint * node["color"].vec4(glm::vec4(1)));
            if (i >= 2) mesh.indices.insert(mesh.indices.end(), {0, i - 1, i});
        }
    }

    void add_particles(const Node& node, const Inherited& own) {
        Emitter emitter = emitter_of(node, library_);
        if (emitter.count <= 0) return;
        if (node.type.starts_with("GPU") && !library_.find(node["process_material"])["gravity"])
            emitter.gravity = {0, 98, 0};
        const glm::vec2 size = glm::max(context_.materials.texture_size(node["texture"]), 1.0F);
        MeshData& mesh = add_item(node, own, node["texture"]);
        for (glm::mat4 particle : steady_particles(emitter)) {
            particle[3].z = 0;
            add_quad(mesh, own.transform * particle, {-size / 2.0F, size}, own.tint);
        }
    }

    /// The default theme's boxes have smooth, round corners, and Godot batches none of them.
    void add_box(const Node& node, const Inherited& own, Rect rect) {
        constexpr int corner_quads = 36;
        MeshData& mesh = add_item(node, own, {}, canvas.items.size() % 2 == 0 ? "a box" : "the next box");
        add_quad(mesh, own.transform, rect, own.tint * glm::vec4(0.1F, 0.1F, 0.1F, 0.6F));
        for (int i = 0; i < corner_quads; ++i)
            add_quad(mesh, own.transform, {rect.position + rect.size * glm::vec2(i % 2, i / 2 % 2), {1, 1}},
                     glm::vec4(0));
    }

    void add_text(const Node& node, const Inherited& own, std::string_view font) {
        const glm::vec2 size = glm::min(text_size(node), own.size);
        const auto letters =
            static_cast<int>(std::ranges::count_if(control_text(node), [](char letter) { return letter > ' '; }));
        if (letters == 0) return;
        MeshData& mesh = add_item(node, own, {}, font);
        const float pitch = size.x / static_cast<float>(letters);
        for (int i = 0; i < letters; ++i)
            add_quad(mesh, own.transform, {{pitch * static_cast<float>(i), size.y / 5}, {0.8F * pitch, 0.6F * size.y}},
                     own.tint * glm::vec4(1, 1, 1, 0.3F));
    }

    void add_control(const Node& node, const Inherited& own) {
        const std::string& type = node.type;
        const Value& texture = node[type == "TextureButton" ? "texture_normal" : "texture"];
        if (texture || type == "ColorRect")
            add_quad(add_item(node, own, texture), own.transform, {{}, own.size},
                     own.tint * node["color"].vec4(glm::vec4(1)),
                     shown_part(node, texture, glm::max(context_.materials.texture_size(texture), 1.0F)));
        const bool is_slider = type.ends_with("Slider");
        const bool is_button = type.ends_with("Button") && !type.starts_with("Texture") && !type.starts_with("Check") &&
                               !node["flat"].flag();
        if (type.starts_with("Panel") || type.ends_with("Bar") || type.ends_with("Edit") || is_button || is_slider)
            add_box(node, own, {{}, own.size});
        if (is_slider) add_box(node, own, {{}, own.size / 2.0F});
        if (node["theme_override_constants/outline_size"].flag() ||
            library_.find(node["label_settings"])["outline_size"].flag())
            add_text(node, own, "the font's outlines");
        add_text(node, own, "the font");
        if (is_slider || type == "OptionButton" || type.starts_with("Check"))
            add_quad(add_item(node, own, {}, "an icon"), own.transform, {{}, {16, 16}}, own.tint);
    }

    const Context& context_;
    Library& library_;
};

}  // namespace

Canvas read_canvas(const Node& root, const Context& context) {
    Reader reader(context);
    reader.root = &root;
    reader.visit(root, {.size = glm::vec2(context.viewport.width, context.viewport.height)});
    return std::move(reader.canvas);
}

}  // namespace drawcost::godot
