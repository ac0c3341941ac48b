#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "estimator/import/level/godot/context.h"
#include "estimator/import/level/godot/world.h"

namespace drawcost::godot {

/// Draws each SubViewport that is updated in every frame, before the scene that shows it.
class SubViewports {
public:
    /// `primitives` keeps what the canvases draw. Throws InputError.
    SubViewports(const Context& context, const World& world, std::deque<Primitive>& primitives);

    /// Lays those that a container shows over `target`.
    void show(const Context& context, std::size_t target) const;

private:
    void draw(const Context& outer, const World& shared, const Placed& viewport, std::deque<Primitive>& primitives);

    std::deque<World> worlds_;  ///< The frame points at their meshes.
    std::vector<std::pair<const Node*, std::size_t>> shown_;
};

}  // namespace drawcost::godot
