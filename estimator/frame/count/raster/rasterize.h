#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "estimator/frame/count/raster/surface.h"

namespace drawcost::raster {

/// The most pixels that the triangles of one job may cover, all layers together.
inline constexpr std::uint64_t max_rasterized_pixels = std::uint64_t{1} << 34U;

/// In one target: 8K with 8 samples a pixel.
inline constexpr std::int64_t max_target_samples = std::int64_t{1} << 28;

struct Region;

/// A depth buffer that one job leaves for another of the same size and samples. A new one is clear.
struct DepthBuffer {
    DepthBuffer();
    DepthBuffer(DepthBuffer&&) noexcept;
    DepthBuffer& operator=(DepthBuffer&&) noexcept;
    ~DepthBuffer();

    std::vector<Region> regions;
    float clear_depth = 1;
    bool keep = false;  ///< Otherwise the job frees each region as it ends.
};

/// Fills in the primitives, extents, visible vertices, coverage and textures of `draws`, which start at zero.
/// Returns the number of quads that anything was drawn to. The result is the same on any number of threads.
/// Throws InputError past the limit.
std::uint64_t rasterize(const Job& job, DepthBuffer& depth, std::span<DrawCounts> draws);

}  // namespace drawcost::raster
