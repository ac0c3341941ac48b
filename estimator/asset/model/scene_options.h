#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace drawcost::inline assets {

/// How an engine ships the vertices of a source format such as FBX. A glTF file states its own formats.
enum class VertexPacking : std::uint8_t {
    full,     ///< 32-bit floats, with 8-bit colours and joints.
    compact,  ///< Also 16-bit normals, tangents and texture coordinates, and 8-bit weights.
};
inline constexpr std::array<std::string_view, 2> vertex_packing_names{"full", "compact"};

struct SceneOptions {
    std::optional<std::string> scene;  ///< A name or a number, in place of the file's default scene.
    VertexPacking packing = VertexPacking::full;
    bool keeps_nodes = false;
};

}  // namespace drawcost::inline assets
