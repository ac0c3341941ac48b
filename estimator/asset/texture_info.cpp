#include "estimator/asset/texture_info.h"

#include <algorithm>
#include <cstring>

namespace drawcost {

PixelFacts examine_pixels(const Pixels& pixels) {
    constexpr std::size_t block = 4;
    const std::size_t blocks_across = (pixels.width + block - 1) / block;
    const std::size_t blocks_down = (pixels.height + block - 1) / block;
    if (pixels.rgba.empty()) return {};

    const auto texel_at = [&pixels](std::size_t index) {
        std::uint32_t texel = 0;
        std::memcpy(&texel, &pixels.rgba[index * 4], sizeof texel);
        return texel;
    };
    const std::uint32_t first = texel_at(0);
    std::uint32_t differences = 0;
    std::uint32_t tints = 0;
    std::uint32_t least_alpha = 255;
    std::uint32_t partial_alpha = 0;
    std::vector<std::uint32_t> block_alpha(blocks_across * blocks_down);
    for (std::size_t y = 0; y < pixels.height; ++y) {
        for (std::size_t x = 0; x < pixels.width; ++x) {
            const std::uint32_t texel = texel_at(y * pixels.width + x);
            const std::uint32_t alpha = texel >> 24;
            differences |= texel ^ first;
            tints |= (texel ^ texel >> 8) & 0xFFFF;
            least_alpha = std::min(least_alpha, alpha);
            partial_alpha |= (alpha + 1) & 0xFE;  // Zero for 0 and 255 alone.
            block_alpha[y / block * blocks_across + x / block] |= alpha;
        }
    }

    PixelFacts facts{.one_color = differences == 0, .grey = tints == 0};
    if (least_alpha < 255) facts.alpha = partial_alpha == 0 ? AlphaContent::one_bit : AlphaContent::graded;
    facts.empty_share =
        static_cast<double>(std::ranges::count(block_alpha, 0U)) / static_cast<double>(block_alpha.size());
    return facts;
}

}  // namespace drawcost
