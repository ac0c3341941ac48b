// Where Godot's interface puts its controls. Fonts and themes are not read, so the sizes of text are rough.
#pragma once

#include <vector>

#include "estimator/import/level/godot/context.h"

namespace drawcost::godot {

struct Rect {
    glm::vec2 position{0};
    glm::vec2 size{0};
};

[[nodiscard]] bool is_control(const Node& node);
[[nodiscard]] const std::string& control_text(const Node& node);
[[nodiscard]] glm::vec2 text_size(const Node& node);

/// By its anchors and offsets, in a parent that is no container.
[[nodiscard]] Rect anchored_rect(const Node& node, glm::vec2 parent_size, const Context& context);
/// One for each child of a container, and none for any other node.
[[nodiscard]] std::vector<Rect> contained_rects(const Node& node, glm::vec2 size, const Context& context);

}  // namespace drawcost::godot
