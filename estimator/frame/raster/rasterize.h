#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "estimator/frame/raster/surface.h"

namespace drawcost::raster {

/// The most pixels that the triangles of one job may cover, all layers together.
inline constexpr std::uint64_t max_rasterized_pixels = std::uint64_t{1} << 34U;

struct Region;

/// A depth buffer that one job leaves for another of the same size and samples. A new one is clear.
struct DepthBuffer {
    DepthBuffer();
    DepthBuffer(DepthBuffer&&) noexcept;
    DepthBuffer& operator=(DepthBuffer&&) noexcept;
    ~DepthBuffer();

    std::vector<Region> regions;
    bool keep = false;  ///< Otherwise the job frees each region as it ends.
};

/// Fills in the primitives, extents, visible vertices, coverage and textures of `draws`, which start at zero.
/// Returns the number of quads that anything was drawn to. The result is the same on any number of threads.
/// Throws InputError past the limit.
std::uint64_t rasterize(const Job& job, DepthBuffer& depth, std::span<DrawCounts> draws);

}  // namespace drawcost::raster
