// What a scene's 2D nodes and controls draw, as flat triangles in pixels.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "estimator/import/level/godot/context.h"

namespace drawcost::godot {

struct CanvasItem {
    const Node* node = nullptr;
    std::pair<int, int> order;  ///< Its layer, and its z index.
    bool follows_camera = true;
    Value texture;
    Asset material;
    MeshData mesh;                 ///< In its layer's space.
    std::string_view theme_image;  ///< What the theme gives it in place of a texture.
};

struct CanvasLight {
    Box area;
    int shadow_taps = 0;
};

struct Canvas {
    std::vector<CanvasItem> items;  ///< In the order of the tree.
    std::vector<CanvasLight> lights;
    std::optional<Placed> camera;
};

/// Throws InputError.
[[nodiscard]] Canvas read_canvas(const Node& root, const Context& context);

}  // namespace drawcost::godot
