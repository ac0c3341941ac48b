#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace drawcost::inline importers {

/// What of a node an engine's importer keeps from the GPU.
enum class Undrawn : std::uint8_t { nothing, mesh, subtree };

/// By the naming conventions for collision shapes, occluders, navigation meshes and helpers. `has_node` says whether
/// the model has a node of a name, which is in lower case.
[[nodiscard]] Undrawn undrawn_by_name(std::string_view name, const std::function<bool(const std::string&)>& has_node);

}  // namespace drawcost::inline importers
