#include "estimator/import/level/godot/controls.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "base/text/names.h"

namespace drawcost::godot {
namespace {

constexpr float gap = 4;

/// 0 for one that sets its children side by side, 1 for one that stacks them, and empty for any other.
std::optional<int> box_axis(const Node& node) {
    if (node.type.starts_with("HBox") || node.type.starts_with("HFlow") || node.type.starts_with("HSplit")) return 0;
    if (node.type.starts_with("VBox") || node.type.starts_with("VFlow") || node.type.starts_with("VSplit") ||
        node.type == "GridContainer")
        return 1;
    return std::nullopt;
}

bool takes_room(const Node& node) { return is_control(node) && node["visible"].flag(true); }

glm::vec2 least_size(const Node& node, const Context& context) {
    glm::vec2 size = text_size(node) + (node.type.ends_with("Button") ? 8.0F : 0.0F);
    if (node["autowrap_mode"].flag()) size.x = 0;
    if (node.type.starts_with("Texture") && !node["expand_mode"].flag() && !node["ignore_texture_size"].flag())
        size = context.materials.texture_size(node[node.type == "TextureRect" ? "texture" : "texture_normal"]);
    const std::optional<int> axis = box_axis(node);
    for (const std::unique_ptr<Node>& child : node.children) {
        if (!node.type.ends_with("Container") || node.type == "ScrollContainer" || !takes_room(*child)) continue;
        glm::vec2 own = least_size(*child, context);
        if (axis) own[*axis] += size[*axis] + gap;
        size = glm::max(size, own);
    }
    return glm::max(size, node["custom_minimum_size"].vec2());
}

}  // namespace

bool is_control(const Node& node) {
    const std::string& type = node.type;
    if (type.ends_with("2D") || type.ends_with("3D") || type == "TouchScreenButton") return false;
    return std::ranges::any_of(std::array{"Control", "Container", "Label", "Button", "Rect", "Panel", "Bar", "Slider",
                                          "Edit", "Box", "Separator", "List", "Tree"},
                               [&](const char* ending) { return type.ends_with(ending); }) &&
           type != "AnimationTree";
}

const std::string& control_text(const Node& node) {
    return node[node.type == "OptionButton" ? fmt::format("popup/item_{}/text", node["selected"].integer()) : "text"]
        .text;
}

glm::vec2 text_size(const Node& node) {
    const std::vector<std::string_view> lines = split(control_text(node), '\n');
    if (lines.empty()) return {};
    const auto longest = static_cast<float>(std::ranges::max(lines, {}, &std::string_view::size).size());
    return glm::vec2(0.55F * longest, 1.4F * static_cast<float>(lines.size())) *
           node["theme_override_font_sizes/font_size"].real(16);
}

Rect anchored_rect(const Node& node, glm::vec2 parent_size, const Context& context) {
    const auto corner = [&](const std::string& across, const std::string& down) {
        return parent_size * glm::vec2(node["anchor_" + across].real(), node["anchor_" + down].real()) +
               glm::vec2(node["offset_" + across].real(), node["offset_" + down].real());
    };
    const glm::vec2 start = corner("left", "top");
    return {start, glm::max(corner("right", "bottom") - start, least_size(node, context))};
}

std::vector<Rect> contained_rects(const Node& node, glm::vec2 size, const Context& context) {
    if (!node.type.ends_with("Container")) return {};
    std::vector<Rect> rects(node.children.size(), {{}, size});
    const std::optional<int> axis = box_axis(node);
    if (!axis && node.type != "CenterContainer") return rects;
    const int along = axis.value_or(0);
    const auto expands = [&](const Node& child) {
        return takes_room(child) &&
               (child[along == 0 ? "size_flags_horizontal" : "size_flags_vertical"].integer(1) & 2) != 0;
    };
    float spare = size[along];
    float sharers = 0;
    for (std::size_t i = 0; i < rects.size(); ++i) {
        const glm::vec2 least = takes_room(*node.children[i]) ? least_size(*node.children[i], context) : glm::vec2(0);
        if (!axis) rects[i] = {(size - least) / 2.0F, least};
        spare -= rects[i].size[along] = least[along];
        sharers += expands(*node.children[i]) ? 1.0F : 0.0F;
    }
    float reached = 0;
    for (std::size_t i = 0; i < rects.size() && axis; ++i) {
        if (expands(*node.children[i])) rects[i].size[along] += std::max(spare, 0.0F) / sharers;
        rects[i].position[along] = reached;
        reached += rects[i].size[along] + gap;
    }
    return rects;
}

}  // namespace drawcost::godot
