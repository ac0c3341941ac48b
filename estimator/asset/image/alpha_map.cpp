#include "estimator/asset/image/alpha_map.h"

#include <algorithm>

namespace drawcost::inline assets {
namespace {

template <class AlphaAt>
void add_level(AlphaMap& map, std::uint32_t level, const Pixels& pixels, const AlphaAt& alpha_at) {
    const std::size_t width = mip_side(pixels.width, level);
    const std::size_t height = mip_side(pixels.height, level);
    const std::size_t start = map.alpha.size();
    map.levels = level + 1;
    map.widths[level] = static_cast<std::int32_t>(width);
    map.heights[level] = static_cast<std::int32_t>(height);
    map.starts[level] = static_cast<std::int32_t>(start);
    map.alpha.resize(start + width * height);
    for (std::size_t y = 0; y < height; ++y)
        for (std::size_t x = 0; x < width; ++x) map.alpha[start + y * width + x] = alpha_at(x, y);
}

}  // namespace

AlphaMap::AlphaMap(const Pixels& pixels) {
    alpha.reserve(std::size_t{pixels.width} * pixels.height * 3 / 2);
    add_level(*this, 0, pixels, [&](std::size_t x, std::size_t y) { return pixels.alpha(x, y); });
    for (std::uint32_t last = 0; levels < max_mip_levels && (widths[last] > 1 || heights[last] > 1); ++last) {
        const auto at = [&](std::size_t x, std::size_t y) {
            const auto width = static_cast<std::size_t>(widths[last]);
            const auto height = static_cast<std::size_t>(heights[last]);
            return alpha[static_cast<std::size_t>(starts[last]) + std::min(y, height - 1) * width +
                         std::min(x, width - 1)];
        };
        add_level(*this, last + 1, pixels, [&](std::size_t x, std::size_t y) {
            return static_cast<std::uint8_t>(
                (at(2 * x, 2 * y) + at(2 * x + 1, 2 * y) + at(2 * x, 2 * y + 1) + at(2 * x + 1, 2 * y + 1) + 2) / 4);
        });
    }
    alpha.resize(alpha.size() + 3);
}

}  // namespace drawcost::inline assets
