#include "estimator/import/level/unity/canvases.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace drawcost::unity {
namespace {

/// In shares of the screen, but for `size`, which is in the canvas's units.
struct Rectangle {
    const Entity* canvas = nullptr;
    glm::vec2 corner{0};
    glm::vec2 size{0};
    glm::vec2 unit{0};

    [[nodiscard]] double visible_area() const {
        const glm::vec2 span = glm::abs(glm::clamp(corner + size * unit, 0.0F, 1.0F) - glm::clamp(corner, 0.0F, 1.0F));
        return span.x * span.y;
    }
};

struct Tally {
    std::uint64_t quads = 0;
    double area = 0;
    std::set<std::string> textures;
};

Rectangle screen_of(const Entity& canvas, bool is_portrait) {
    glm::vec2 size = is_portrait ? glm::vec2(1080, 1920) : glm::vec2(1920, 1080);
    if (const Part* scaler = canvas.script_with("m_ReferenceResolution");
        scaler != nullptr && (*scaler)["m_UiScaleMode"].integer() == 1) {
        const glm::vec2 ratio = glm::max((*scaler)["m_ReferenceResolution"].vec2(), 1.0F) / size;
        size *= glm::mix(ratio.x, ratio.y, std::clamp((*scaler)["m_MatchWidthOrHeight"].real(), 0.0F, 1.0F));
    }
    return {&canvas, {}, size, 1.0F / size};
}

Rectangle within(const Rectangle& parent, const Part& transform) {
    const glm::vec2 low = transform["m_AnchorMin"].vec2() * parent.size;
    const glm::vec2 span = transform["m_AnchorMax"].vec2() * parent.size - low;
    const glm::vec2 pivot = transform["m_Pivot"].vec2();
    const glm::vec2 size = span + transform["m_SizeDelta"].vec2();
    const glm::vec2 unit = parent.unit * transform["m_LocalScale"].vec2({1, 1});
    return {parent.canvas,
            parent.corner + (low + span * pivot + transform["m_AnchoredPosition"].vec2()) * parent.unit -
                size * pivot * unit,
            size, unit};
}

void count(const Part& graphic, const Rectangle& rectangle, Tally& tally) {
    const Value& text = graphic.fields->either("m_text", "m_Text");
    const double font = graphic["m_fontSize"].number(graphic["m_FontData"]["m_FontSize"].number(14));
    // A letter's quad is about 0.6 of its height wide.
    const double letters =
        static_cast<double>(text.text.size()) * 0.6 * font * font * std::abs(rectangle.unit.x * rectangle.unit.y);
    const bool is_text = graphic["m_fontSize"] || graphic["m_FontData"];
    tally.area += is_text ? std::min(letters, 1.0) : rectangle.visible_area();
    const std::size_t patches = graphic["m_Type"].integer() == 1 ? 9 : 1;
    tally.quads += is_text ? text.text.size() : patches;
    tally.textures.insert(graphic.fields->either("m_Sprite", "m_Texture")["guid"].text);
}

}  // namespace

std::vector<Draw> canvas_draws(const Context& context, bool is_portrait) {
    std::map<const Entity*, Rectangle> rectangles;
    std::vector<const Entity*> canvases;
    std::map<const Entity*, Tally> tallies;
    for (const Entity& entity : context.entities) {
        const auto parent = rectangles.find(entity.parent);
        const Part* canvas = entity.component("Canvas");
        const Part* group = entity.component("CanvasGroup");
        constexpr int in_the_world = 2;
        if (group != nullptr && (*group)["m_Alpha"].number(1) == 0) continue;
        if (parent != rectangles.end()) {
            rectangles[&entity] = within(parent->second, *entity.transform);
        } else if (canvas != nullptr && (*canvas)["m_RenderMode"].integer() != in_the_world) {
            rectangles[&entity] = screen_of(entity, is_portrait);
            canvases.push_back(&entity);
        } else {
            if (canvas)
                context.builder.assume(
                    "world-canvas", "canvases in world space are taken to cover little of the screen", canvas->where);
            continue;
        }
        const Rectangle& own = rectangles[&entity];
        if (const Part* graphic = entity.script_with("m_RaycastTarget");
            graphic != nullptr && (*graphic)["m_Color"]["a"].number(1) > 0)
            count(*graphic, own, tallies[own.canvas]);
    }
    std::vector<Draw> draws;
    for (const Entity* canvas : canvases) {
        const Tally& tally = tallies[canvas];
        if (tally.quads == 0 || !(tally.area > 0)) continue;
        DrawSettings settings = context.materials.plain("UI", {}, canvas->object->where).passes.front();
        settings.textures["base_map"] = plain_texture("the UI's sprites", std::nullopt, {1024, 1024});
        settings.depth_test = CompareOp::always;
        draws.push_back({canvas->path(), canvas->object->where, std::move(settings), DrawOrder::as_stored,
                         NumbersDraw{2 * tally.quads, 4 * tally.quads, 1, std::min(tally.area, 1.0),
                                     std::max(tally.area, 1.0), tally.textures.size()}});
    }
    return draws;
}

}  // namespace drawcost::unity
