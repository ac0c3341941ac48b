#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "estimator/import/engine/value.h"
#include "estimator/import/level/mesh_data.h"

namespace drawcost::godot {

/// One of Godot's primitive meshes or CSG shapes, with as many triangles as Godot gives it. Empty for any other type.
/// Throws InputError past the limit.
[[nodiscard]] std::optional<MeshData> primitive_mesh(std::string_view type,
                                                     const std::function<const Value&(std::string_view)>& property,
                                                     const SourceLocation& where);

/// Faces +Z.
[[nodiscard]] MeshData quad_mesh(glm::vec2 size, int columns = 1);

}  // namespace drawcost::godot
