#pragma once

// The fragment stage of one region: coverage, depth, and which triangle each sample ends up with.

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "estimator/frame/raster/footprint.h"
#include "estimator/frame/raster/lanes.h"

namespace drawcost::raster {

/// Where regions add their counts.
struct Totals {
    std::span<DrawCounts> draws;
    std::uint64_t covered_quads = 0;
    std::mutex mutex;
};

/// Buffers hold one vector for each sample of each quad, and are empty until a triangle reaches the region.
struct Region {
    /// A triangle that hidden-surface removal may still spare.
    struct Owner {
        std::uint32_t draw = 0;
        Coverage shaded;
    };

    std::vector<Floats> depth;
    std::vector<Ints> owner;  ///< In `owners`.
    std::vector<Owner> owners;

    /// Draws the triangles that `chunks` have in region `index`.
    void draw(const Job& job, std::size_t index, std::span<const Chunk> chunks, Footprints& footprints, Totals& totals);
    /// Counts the fragments that nothing hid, and keeps only the depth.
    void finish(int samples, Totals& totals);
};

}  // namespace drawcost::raster
