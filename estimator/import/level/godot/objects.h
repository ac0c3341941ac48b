#pragma once

#include <cstdint>
#include <optional>

#include "estimator/import/level/godot/lighting.h"

namespace drawcost::godot {

/// The frame's scenes that hold a world's objects.
struct ObjectLists {
    std::size_t seen = 0;
    std::size_t casters = 0;
    std::optional<std::size_t> prepass;
    std::uint64_t skinned_vertices = 0;
};

inline constexpr const char* shadow_pass_name = "shadow";
inline constexpr const char* prepass_name = "depth prepass";

/// Gives each surface its material, its lights and its levels of detail. Throws InputError.
[[nodiscard]] ObjectLists place_objects(const Context& context, const World& world, const Lighting& lighting,
                                        bool has_prepass);

}  // namespace drawcost::godot
