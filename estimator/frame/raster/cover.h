#pragma once

// Which samples of a region a triangle covers. The loops take no branch on coverage, which is too random to predict.

#include <algorithm>
#include <array>
#include <span>

#include "estimator/frame/raster/lanes.h"
#include "estimator/frame/raster/setup.h"

namespace drawcost::raster {

inline constexpr int quads_across = region_side / 2;
inline constexpr std::size_t region_quads = std::size_t{quads_across} * quads_across;

/// Vulkan's standard positions, in sixteenths of a pixel. Those for n samples start at entry n - 1.
// clang-format off
inline constexpr std::array<std::array<int, 2>, 15> sample_positions{{
    {8, 8},
    {12, 12}, {4, 4},
    {6, 2}, {14, 6}, {2, 10}, {10, 14},
    {9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}}};
// clang-format on

struct CoveredQuad {
    std::int32_t index;     ///< In the region, row by row.
    std::uint32_t samples;  ///< Four lane bits for each sample.
};

/// With room for a write past the last quad.
using CoveredQuads = std::array<CoveredQuad, region_quads + 1>;

/// A sample is inside where `dx * x + dy * y + origin` is not negative, for pixels counted from `left` and `top`.
/// Dropping the subpixel bits from the exact 64-bit edge function keeps its sign at every sample, and so does
/// clamping what one region cannot cancel.
template <std::size_t Samples>
struct Edge {
    Edge(const ScreenTriangle& triangle, std::size_t from, std::size_t to, int left, int top)
        : dx(triangle.y[from] - triangle.y[to]), dy(triangle.x[to] - triangle.x[from]) {
        // A left edge has dx above zero, and a top edge has no dx and dy above zero.
        const int bias = 2 * dx + static_cast<int>(dy > 0) > 0 ? 0 : 1;
        for (std::size_t sample = 0; sample < Samples; ++sample) {
            const auto [x, y] = sample_positions[Samples - 1 + sample];
            const std::int64_t exact = std::int64_t{dx} * (left * subpixels + 16 * x - triangle.x[from]) +
                                       std::int64_t{dy} * (top * subpixels + 16 * y - triangle.y[from]) - bias;
            origin[sample] =
                static_cast<std::int32_t>(std::clamp<std::int64_t>(exact >> subpixel_bits, -(1 << 30), 1 << 30));
        }
    }

    /// The most that any sample of the first quad has.
    [[nodiscard]] std::int32_t best() const { return std::ranges::max(origin) + std::max(dy, 0); }
    [[nodiscard]] Ints steps_at(int x, int y) const { return Ints{0, dx, dy, dx + dy} + (dx * x + dy * y); }

    std::int32_t dx;
    std::int32_t dy;
    std::array<std::int32_t, Samples> origin;
};

/// Finds the part of each row of quads that a wide triangle may cover. Its lanes are the three edges.
class RowSpans {
public:
    template <class Edges>
    explicit RowSpans(const Edges& e)
        : best_{e[0].best(), e[1].best(), e[2].best(), 0}, down_{2 * e[0].dy, 2 * e[1].dy, 2 * e[2].dy, 0} {
        const Ints dx{e[0].dx, e[1].dx, e[2].dx, 0};
        starts_ = dx > 0;
        ends_ = dx < 0;
        inverse_ = -1 / __builtin_convertvector(dx - (dx == 0), Floats);
    }

    /// The first and the last pixel of the next row.
    std::pair<int, int> next(int width) {
        const Floats crossing = __builtin_convertvector(best_, Floats) * inverse_;
        best_ += down_;
        const Floats from = pick(starts_, crossing - 0.01F, Floats{});
        const Floats to = pick(ends_, crossing + 1.01F, Floats{} + region_side);
        const float first = std::min(std::max({from[0], from[1], from[2], 0.0F}), float{region_side});
        const float end = std::max(std::min({to[0], to[1], to[2], static_cast<float>(width)}), 0.0F);
        return {static_cast<int>(first) & ~1, static_cast<int>(end) - 1};
    }

private:
    Ints best_;
    Ints down_;
    Ints starts_;
    Ints ends_;
    Floats inverse_;
};

/// `region_left` and `region_top` are in pixels.
template <std::size_t Samples>
std::span<const CoveredQuad> cover(const ScreenTriangle& triangle, int region_left, int region_top,
                                   CoveredQuads& quads) {
    const int left = std::max<int>(triangle.box.left, region_left) & ~1;
    const int top = std::max<int>(triangle.box.top, region_top) & ~1;
    // The box may end in the middle of a quad, as the target may.
    const int width = std::min<int>(triangle.box.right, region_left + region_side - 1) - left + 1;
    const int height = std::min<int>(triangle.box.bottom, region_top + region_side - 1) - top + 1;
    const std::array<Edge<Samples>, 3> edges{
        {{triangle, 0, 1, left, top}, {triangle, 1, 2, left, top}, {triangle, 2, 0, left, top}}};

    CoveredQuad* end = quads.data();
    const auto cover_four = [&](int x, int y) __attribute__((always_inline)) {
        std::array<Ints, 3> steps{edges[0].steps_at(x, y), edges[1].steps_at(x, y), edges[2].steps_at(x, y)};
        const Ints rows_left = height - 1 - y - Ints{0, 0, 1, 1};
        Ints columns_left = width - 1 - x - Ints{0, 1, 0, 1};
        const std::int32_t index = ((top - region_top + y) * quads_across + left - region_left + x) >> 1;
#pragma GCC unroll 4
        for (std::int32_t quad = 0; quad < 4; ++quad) {
            std::uint32_t samples = 0;
            for (std::size_t s = 0; s < Samples; ++s)
                samples |= lane_bits(~(rows_left | columns_left | (steps[0] + edges[0].origin[s]) |
                                       (steps[1] + edges[1].origin[s]) | (steps[2] + edges[2].origin[s])))
                           << (4 * s);
            *end = {index + quad, samples};
            end += samples != 0 ? 1 : 0;
            steps = {steps[0] + 2 * edges[0].dx, steps[1] + 2 * edges[1].dx, steps[2] + 2 * edges[2].dx};
            columns_left -= 2;
        }
    };
    if (width <= 8) {
        for (int y = 0; y < height; y += 2) cover_four(0, y);
    } else {
        RowSpans spans(edges);
        for (int y = 0; y < height; y += 2)
            for (auto [x, last] = spans.next(width); x <= last; x += 8) cover_four(x, y);
    }
    return {quads.data(), end};
}

}  // namespace drawcost::raster
