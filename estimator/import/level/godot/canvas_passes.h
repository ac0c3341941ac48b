#pragma once

#include <deque>

#include "estimator/import/level/godot/canvas_items.h"

namespace drawcost::godot {

/// Batches the items as Godot does, and draws them into `viewport`. `primitives` must outlive the builder.
void add_canvas_passes(const Context& context, Canvas canvas, std::size_t viewport, std::deque<Primitive>& primitives);

}  // namespace drawcost::godot
