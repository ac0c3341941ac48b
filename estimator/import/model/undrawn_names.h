#pragma once

#include <cstdint>
#include <string_view>

namespace drawcost::inline importers {

/// What of a node an engine's importer keeps from the GPU.
enum class Undrawn : std::uint8_t { nothing, mesh, subtree };

/// By the naming conventions for collision shapes, occluders, navigation meshes and helpers.
[[nodiscard]] Undrawn undrawn_by_name(std::string_view name);

}  // namespace drawcost::inline importers
