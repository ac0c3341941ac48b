#pragma once

#include "estimator/import/level/godot/node_tree.h"
#include "estimator/import/level/particles.h"

namespace drawcost::godot {

/// Of any of the four particle nodes. It has no particles when the node does not emit.
[[nodiscard]] Emitter emitter_of(const Node& node, Library& library);

/// The first texture of an animated sprite's animation, or a plain sprite's own.
[[nodiscard]] const Value& sprite_texture(const Node& node, Library& library);
/// The part of that texture which one frame shows.
[[nodiscard]] glm::vec2 sprite_size(const Node& node, glm::vec2 texture_size);

}  // namespace drawcost::godot
