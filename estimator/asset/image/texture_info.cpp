#include "estimator/asset/image/texture_info.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace drawcost::inline assets {

ImportSettings web_texture_import() {
    return {.engine = Engine::web,
            .trilinear = true,
            .platforms = {{"", std::numeric_limits<std::uint32_t>::max(), texture_format("rgba8"), true}}};
}

PixelFacts examine_pixels(const Pixels& pixels) {
    constexpr std::size_t block = 4;
    const std::size_t width = pixels.width;
    const std::size_t blocks_across = (width + block - 1) / block;
    const std::size_t blocks_down = (pixels.height + block - 1) / block;
    if (pixels.rgba.empty()) return {};

    const auto texel_at = [rgba = pixels.rgba.data()](std::size_t index) {
        std::uint32_t texel = 0;
        std::memcpy(&texel, rgba + index * 4, sizeof texel);
        return texel;
    };
    const std::uint32_t first = texel_at(0);
    std::uint32_t differences = 0;
    std::uint32_t tints = 0;
    std::uint32_t common_alpha = 255;
    std::uint32_t partial_alpha = 0;
    // One row of blocks at a time, with no division or scattered store in the loop over texels, so that it vectorises.
    std::vector<std::uint32_t> columns(blocks_across * block);
    std::size_t empty_blocks = 0;
    for (std::size_t y = 0; y < pixels.height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            const std::uint32_t texel = texel_at(y * width + x);
            const std::uint32_t alpha = texel >> 24;
            differences |= texel ^ first;
            tints |= (texel ^ texel >> 8) & 0xFFFF;
            common_alpha &= alpha;
            partial_alpha |= (alpha + 1) & 0xFE;  // Zero for 0 and 255 alone.
            columns[x] |= alpha;
        }
        if ((y + 1) % block != 0 && y + 1 != pixels.height) continue;
        for (std::size_t x = 0; x < columns.size(); x += block)
            empty_blocks += (columns[x] | columns[x + 1] | columns[x + 2] | columns[x + 3]) == 0 ? 1 : 0;
        std::ranges::fill(columns, 0U);
    }

    PixelFacts facts{.one_color = differences == 0, .grey = tints == 0};
    if (common_alpha < 255) facts.alpha = partial_alpha == 0 ? AlphaContent::one_bit : AlphaContent::graded;
    facts.empty_share = static_cast<double>(empty_blocks) / static_cast<double>(blocks_across * blocks_down);
    return facts;
}

}  // namespace drawcost::inline assets
