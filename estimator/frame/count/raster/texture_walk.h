#pragma once

// Follows the shaded quads of one region through their textures.

#include <array>
#include <cstdint>
#include <span>

#include "estimator/frame/count/raster/footprint.h"

namespace drawcost::raster {

/// The lines of one region that were read lately, and by which of its 16x16 tiles.
struct RecentLines {
    static constexpr unsigned place_bits = 12;
    static constexpr unsigned tile_bits = 16;

    /// Each line has one place, which holds its number plus one, above a bit for each tile. Zero is for none.
    std::array<std::uint64_t, std::size_t{1} << place_bits> places{};
};

/// Adds to `counts`, which are by slot, and to the lines that the pass reads.
void walk_textures(std::span<const ShadedBlock> blocks, std::uint32_t state, Footprints& footprints,
                   RecentLines& recent, std::span<TextureCounts> counts);

}  // namespace drawcost::raster
