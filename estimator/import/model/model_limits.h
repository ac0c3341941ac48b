#pragma once

// What one model may ask of us. Each is far above what a game ships, and is checked before the work that it bounds.

#include <cstdint>

#include "models/units.h"

namespace drawcost {

inline constexpr Bytes max_decoded_bytes{1'000'000'000};          ///< Decompressed, sparse and zero-filled data.
inline constexpr std::uint64_t max_elements = 600'000'000;        ///< Indices and vertices, over all primitives.
inline constexpr std::uint64_t max_attributes = 64;               ///< Of one primitive.
inline constexpr std::uint64_t max_copies = 5'000'000;            ///< Nodes, draws and instances.
inline constexpr std::uint64_t max_posed_vertices = 500'000'000;  ///< Skinned or morphed, over all placements.

}  // namespace drawcost
