#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "estimator/import/level/godot/materials.h"
#include "estimator/import/level/godot/world.h"

namespace drawcost::godot {

/// All that the parts of one frame share while it is built.
struct Context {
    const LevelRequest& request;
    Library& library;
    const ProjectSettings& settings;
    FrameBuilder& builder;
    Materials& materials;
    Resolution viewport;  ///< The size that the project is laid out for.

    [[nodiscard]] bool is_compatibility() const { return materials.is_compatibility; }
    /// At a share of the size that the game draws at, which is the screen's unless the project stretches its viewport.
    [[nodiscard]] std::size_t add_target(std::string name, const char* format, double scale = 1, int samples = 1) const;
    /// Binds the samplers with this hint, of the frame's materials from `first_material` on.
    void bind_hinted(std::size_t first_material, std::string_view hint,
                     const std::function<std::size_t()>& attachment) const;
    /// With the blurred levels that a material may read.
    void copy_screen(std::size_t copy, std::size_t source) const;
};

}  // namespace drawcost::godot
