#pragma once

#include <cstdint>
#include <deque>

#include "estimator/import/level/unity/hierarchy.h"
#include "estimator/import/level/unity/materials.h"

namespace drawcost::unity {

/// What the parts of one frame share.
struct Context {
    const Pipeline& pipeline;
    Assets& assets;
    Materials& materials;
    FrameBuilder& builder;
    const std::deque<Entity>& entities;
    std::uint32_t layers = ~0U;  ///< That the camera sees.
    bool has_lightmaps = false;
};

/// In Frame::scenes.
struct ObjectLists {
    std::size_t seen = 0;
    std::size_t casters = 0;
    std::uint64_t skinned_vertices = 0;
};

inline constexpr const char* shadow_pass_name = "shadows";

/// Meshes, sprites, particles and terrain, for the frame's one camera.
[[nodiscard]] ObjectLists place_renderers(const Context& context);

}  // namespace drawcost::unity
