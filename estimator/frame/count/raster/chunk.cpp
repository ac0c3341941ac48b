#include "estimator/frame/count/raster/chunk.h"

#include <numeric>

namespace drawcost::raster {
namespace {

template <class Visit>
void for_each_region(const PixelBox& box, RegionGrid grid, const Visit& visit) {
    const auto region = [](std::int16_t pixel) { return static_cast<std::size_t>(pixel) / region_side; };
    for (std::size_t row = region(box.top); row <= region(box.bottom); ++row)
        for (std::size_t column = region(box.left); column <= region(box.right); ++column)
            visit(row * grid.columns + column);
}

}  // namespace

void bin(Chunk& chunk, RegionGrid grid) {
    if (chunk.triangles.empty()) return;
    // Each entry starts as its region's end, and counts down to its start.
    std::vector<std::uint32_t>& start = chunk.region_start;
    start.resize(grid.count + 1);
    for (const ScreenTriangle& triangle : chunk.triangles)
        for_each_region(triangle.box, grid, [&](std::size_t region) { ++start[region]; });
    std::partial_sum(start.begin(), start.end(), start.begin());
    chunk.binned.resize(start.back());
    for (auto i = static_cast<std::uint32_t>(chunk.triangles.size()); i-- > 0;)
        for_each_region(chunk.triangles[i].box, grid, [&](std::size_t region) { chunk.binned[--start[region]] = i; });
}

}  // namespace drawcost::raster
