#pragma once

#include <cstdint>

#include "base/units.h"

namespace drawcost::inline importers {

/// What one model may ask of us. Each is far above what a game ships, and is checked before the work that it bounds.
struct ModelLimits {
    Bytes decoded{1'000'000'000};                ///< Decompressed, sparse and zero-filled data.
    Bytes embedded_images{8'000'000'000};        ///< Views may overlap, so this can be more than the file holds.
    std::uint64_t linked_files = 50'000;         ///< Buffers and images.
    std::uint64_t elements = 600'000'000;        ///< Indices and vertices, over all primitives.
    std::uint64_t attributes = 64;               ///< Of one primitive or morph target.
    std::uint64_t stride = 2048;                 ///< In bytes. glTF allows 252, and GPUs this much.
    std::uint64_t texture_slots = 64;            ///< Of one material.
    std::uint64_t copies = 5'000'000;            ///< Nodes, draws and instances.
    std::uint64_t morph_weights = 100'000'000;   ///< Over all draws.
    std::uint64_t posed_vertices = 500'000'000;  ///< Over all draws, for the skin and for each morph target in use.
};

}  // namespace drawcost::inline importers
