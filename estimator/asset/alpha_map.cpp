#include "estimator/asset/alpha_map.h"

#include <algorithm>

namespace drawcost {
namespace {

template <class AlphaAt>
AlphaMap::Level make_level(std::uint32_t width, std::uint32_t height, const AlphaAt& alpha_at) {
    AlphaMap::Level level{width, height, std::vector<std::uint8_t>(std::size_t{width} * height)};
    for (std::size_t y = 0; y < height; ++y)
        for (std::size_t x = 0; x < width; ++x) level.alpha[y * width + x] = alpha_at(x, y);
    return level;
}

AlphaMap::Level halved(const AlphaMap::Level& from) {
    const auto at = [&](std::size_t x, std::size_t y) {
        return from
            .alpha[std::min<std::size_t>(y, from.height - 1) * from.width + std::min<std::size_t>(x, from.width - 1)];
    };
    return make_level(mip_side(from.width, 1), mip_side(from.height, 1), [&](std::size_t x, std::size_t y) {
        return static_cast<std::uint8_t>(
            (at(2 * x, 2 * y) + at(2 * x + 1, 2 * y) + at(2 * x, 2 * y + 1) + at(2 * x + 1, 2 * y + 1) + 2) / 4);
    });
}

}  // namespace

AlphaMap::AlphaMap(const Pixels& pixels) {
    levels.push_back(
        make_level(pixels.width, pixels.height, [&](std::size_t x, std::size_t y) { return pixels.alpha(x, y); }));
    while (levels.back().width > 1 || levels.back().height > 1) levels.push_back(halved(levels.back()));
}

}  // namespace drawcost
