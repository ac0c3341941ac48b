#pragma once

// What an optimiser such as gltfpack would make of a model, in memory, so that the saving can be measured.

#include <array>
#include <cstdint>
#include <string_view>

#include "estimator/asset/model/scene.h"

namespace drawcost::inline mesh_counts {

enum class MeshFix : std::uint8_t {
    reorder,         ///< Welds equal vertices, orders triangles for reuse and vertices for fetching.
    quantize,        ///< 16-bit positions, coordinates and indices; 8-bit normals, tangents, colours and weights.
    split_positions  ///< Gives what places a vertex a stream of its own.
};
inline constexpr std::array<std::string_view, 3> mesh_fix_names{"reorder", "quantize", "split-positions"};

/// Changes every primitive that the fix can help. Quantising changes only the formats that ship, not the values.
void apply_fix(MeshFix fix, Scene& scene);

/// Leaves as few as `share` of the triangles, where that moves the surface by under 1% of the mesh's size. Returns the
/// memory that the mesh then points into.
[[nodiscard]] std::shared_ptr<const void> simplify(Mesh& mesh, double share);

}  // namespace drawcost::inline mesh_counts
