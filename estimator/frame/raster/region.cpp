#include "estimator/frame/raster/region.h"

namespace drawcost::raster {
namespace {

constexpr int quads_across = region_side / 2;
constexpr std::size_t region_quads = std::size_t{quads_across} * quads_across;
constexpr Ints lane_x{0, 1, 0, 1};
constexpr Ints lane_y{0, 0, 1, 1};

/// The first two owners stand for no triangle.
constexpr std::int32_t untouched = 0;
constexpr std::int32_t settled = 1;

/// Vulkan's standard positions, in sixteenths of a pixel. Those for n samples start at entry n - 1.
constexpr std::array<std::array<int, 2>, 15> sample_positions{{{8, 8},
                                                               {12, 12},
                                                               {4, 4},
                                                               {6, 2},
                                                               {14, 6},
                                                               {2, 10},
                                                               {10, 14},
                                                               {9, 5},
                                                               {7, 11},
                                                               {13, 9},
                                                               {5, 3},
                                                               {3, 13},
                                                               {1, 7},
                                                               {11, 15},
                                                               {15, 1}}};

void add_quad(Coverage& coverage, unsigned lanes) {
    coverage.fragments += lane_count(lanes);
    ++coverage.quads;
}

/// Shades a quad once for each triangle that still owns a sample of it.
void settle(std::span<Ints> samples, std::vector<Region::Owner>& owners) {
    for (const Ints& sample : samples) {
        for (unsigned waiting = lane_bits(sample > settled); waiting != 0; waiting = lane_bits(sample > settled)) {
            const std::int32_t owner = sample[std::countr_zero(waiting)];
            Ints pixels{};
            for (Ints& other : samples) {
                pixels |= other == owner;
                other = pick(other == owner, Ints{} + settled, other);
            }
            add_quad(owners[static_cast<std::size_t>(owner)].shaded, lane_bits(pixels));
        }
    }
}

/// The quads of a triangle's box within one region. Pixel positions below are relative to its first.
struct Window {
    int left;
    int top;
    int width;  ///< From `left` to the last pixel of the box, which need not end a quad.
    int height;
};

/// A sample is inside where `dx * x + dy * y + origin` is not negative. Dropping the subpixel bits from the exact
/// 64-bit edge function keeps its sign at every sample, and so does clamping what one region cannot cancel.
template <std::size_t Samples>
struct Edge {
    Edge(const ScreenTriangle& triangle, std::size_t from, const Window& window) {
        const std::size_t to = (from + 1) % 3;
        dx = triangle.y[from] - triangle.y[to];
        dy = triangle.x[to] - triangle.x[from];
        const bool top_or_left = dx > 0 || (dx == 0 && dy > 0);
        for (std::size_t sample = 0; sample < Samples; ++sample) {
            const auto [x, y] = sample_positions[Samples - 1 + sample];
            const std::int64_t exact = std::int64_t{dx} * ((window.left << subpixel_bits) + 16 * x - triangle.x[from]) +
                                       std::int64_t{dy} * ((window.top << subpixel_bits) + 16 * y - triangle.y[from]) -
                                       (top_or_left ? 0 : 1);
            origin[sample] =
                static_cast<std::int32_t>(std::clamp<std::int64_t>(exact >> subpixel_bits, -(1 << 30), 1 << 30));
        }
    }

    /// Narrows a range of x to where the row of quads at `y` may be inside.
    void narrow(int y, float& first, float& last) const {
        const auto best = static_cast<float>(std::ranges::max(origin) + dy * y + std::max(dy, 0));
        if (dx > 0)
            first = std::max(first, -best / static_cast<float>(dx) - 0.01F);
        else if (dx < 0)
            last = std::min(last, -best / static_cast<float>(dx) + 0.01F);
        else if (best < 0)
            last = -1;
    }

    [[nodiscard]] Ints steps_at(int x, int y) const { return Ints{0, dx, dy, dx + dy} + (dx * x + dy * y); }

    std::int32_t dx;
    std::int32_t dy;
    std::array<std::int32_t, Samples> origin;
};

template <std::size_t Samples>
class RegionFiller {
public:
    RegionFiller(const Job& job, std::size_t index, Region& region, Footprints& footprints, Totals& totals)
        : job_(job),
          region_(region),
          footprints_(footprints),
          totals_(totals),
          left_(static_cast<int>(index % RegionGrid(job.size).columns) * region_side),
          top_(static_cast<int>(index / RegionGrid(job.size).columns) * region_side) {}

    void fill(std::size_t index, std::span<const Chunk> chunks) {
        thread_local RecentLines recent;
        recent.begin_region();
        for (const Chunk& chunk : chunks) {
            for (const std::uint32_t at : chunk.in_region(index)) {
                const ScreenTriangle& triangle = chunk.triangles[at];
                const Item& item = job_.items[triangle.item];
                if (!style_ || item.draw != draw_) begin(item);
                const Plane* planes = chunk.planes.data() + triangle.planes;
                const std::span<const ShadedQuad> quads = rasterize(triangle, planes);
                if (quads.empty()) continue;
                if (style_->occlusion == Occlusion::hides) region_.owners.push_back({draw_, {}});
                if (!style_->textures.empty())
                    footprints_.add(item.style, triangle, planes, quads, recent, counts_.textures);
                if (job_.observer) job_.observer(draw_, quads);
            }
        }
        flush();
    }

private:
    using Masks = std::array<Ints, Samples>;

    void begin(const Item& item) {
        flush();
        if (region_.depth.empty()) region_.depth.assign(region_quads * Samples, Floats{} + 1);
        if (region_.owner.empty()) {
            region_.owner.assign(region_quads * Samples, Ints{} + untouched);
            region_.owners.resize(settled + 1);
        }
        draw_ = item.draw;
        style_ = &job_.styles[item.style];
        counts_ = {.textures = std::move(counts_.textures)};
        counts_.textures.assign(style_->texture_slots, {});
        const DepthTest test = style_->depth_test;
        passes_less_ = Ints{} - (test == DepthTest::equal ? 0 : 1);
        passes_equal_ = Ints{} - (test == DepthTest::less ? 0 : 1);
        passes_all_ = Ints{} - (test == DepthTest::always ? 1 : 0);
    }

    void flush() {
        if (!style_) return;
        if (style_->occlusion != Occlusion::hides) counts_.ideal = counts_.early;
        const std::scoped_lock lock(totals_.mutex);
        totals_.draws[draw_] += counts_;
    }

    [[nodiscard]] Window window_of(const PixelBox& box) const {
        const int left = std::max<int>(box.left, left_) & ~1;
        const int top = std::max<int>(box.top, top_) & ~1;
        return {left, top, std::min<int>(box.right, left_ + region_side - 1) - left + 1,
                std::min<int>(box.bottom, top_ + region_side - 1) - top + 1};
    }

    /// Returns the quads that reach the fragment shader.
    std::span<const ShadedQuad> rasterize(const ScreenTriangle& triangle, const Plane* planes) {
        const Window window = window_of(triangle.box);
        const std::array<Edge<Samples>, 3> edges{{{triangle, 0, window}, {triangle, 1, window}, {triangle, 2, window}}};
        Tally tally{.shaded = quads_.data()};
        for (int y = 0; y < window.height; y += 2) {
            int first = 0;
            int last = window.width - 1;
            if (window.width > 8) {
                float from = 0;
                auto to = static_cast<float>(last);
                for (const Edge<Samples>& edge : edges) edge.narrow(y, from, to);
                if (from > to) continue;
                first = static_cast<int>(from) & ~1;
                last = static_cast<int>(to);
            }
            std::array<Ints, 3> steps{edges[0].steps_at(first, y), edges[1].steps_at(first, y),
                                      edges[2].steps_at(first, y)};
            // The box ends at the target's last pixel, which may be in the middle of a quad.
            const Ints rows_left = window.height - 1 - y - lane_y;
            for (int x = first; x <= last; x += 2) {
                const Ints beyond = rows_left | (window.width - 1 - x - lane_x);
                Masks inside;
                for (std::size_t s = 0; s < Samples; ++s)
                    inside[s] = (beyond | (steps[0] + edges[0].origin[s]) | (steps[1] + edges[1].origin[s]) |
                                 (steps[2] + edges[2].origin[s])) >= 0;
                steps = {steps[0] + 2 * edges[0].dx, steps[1] + 2 * edges[1].dx, steps[2] + 2 * edges[2].dx};
                shade(triangle, planes, window.left + x, window.top + y, inside, tally);
            }
        }
        const std::span<const ShadedQuad> shaded(quads_.data(), tally.shaded);
        counts_.rasterized += tally.rasterized;
        counts_.early += Coverage{tally.early_fragments, shaded.size()};
        counts_.samples_passed += tally.samples_passed;
        return shaded;
    }

    /// Kept apart from the members, so that it can stay in registers.
    struct Tally {
        ShadedQuad* shaded = nullptr;
        Coverage rasterized;
        std::uint64_t early_fragments = 0;
        std::uint64_t samples_passed = 0;
    };

    static unsigned pixels_of(const Masks& masks) {
        Ints any{};
        for (const Ints& mask : masks) any |= mask;
        return lane_bits(any);
    }

    [[gnu::always_inline]] void shade(const ScreenTriangle& triangle, const Plane* planes, int x, int y,
                                      const Masks& inside, Tally& tally) {
        const unsigned covered = pixels_of(inside);
        if (covered == 0) return;
        add_quad(tally.rasterized, covered);

        const std::size_t first = static_cast<std::size_t>(((y - top_) * quads_across + x - left_) >> 1) * Samples;
        Floats* const stored = &region_.depth[first];
        const auto across = static_cast<float>(x - triangle.box.left);
        const auto down = static_cast<float>(y - triangle.box.top);
        std::array<Floats, Samples> depth;
        Masks passed;
        for (std::size_t s = 0; s < Samples; ++s) {
            const auto [sample_x, sample_y] = sample_positions[Samples - 1 + s];
            const Floats at_x = Floats{0, 1, 0, 1} + static_cast<float>(sample_x - 8) / 16 + across;
            const Floats at_y = Floats{0, 0, 1, 1} + static_cast<float>(sample_y - 8) / 16 + down;
            depth[s] = triangle.depth.origin + (triangle.depth.dx * at_x + triangle.depth.dy * at_y);
            passed[s] = inside[s] & (((depth[s] < stored[s]) & passes_less_) |
                                     ((depth[s] == stored[s]) & passes_equal_) | passes_all_);
        }
        const unsigned shaded = style_->late_test ? covered : pixels_of(passed);
        if (shaded == 0) return;
        tally.early_fragments += lane_count(shaded);
        *tally.shaded++ = {static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y),
                           static_cast<std::uint8_t>(shaded)};

        if (style_->alpha_test) {
            const auto lanes = static_cast<std::int32_t>(lanes_passing(*style_->alpha_test, planes, across, down));
            for (Ints& mask : passed) mask &= (Ints{1, 2, 4, 8} & lanes) != 0;
        }
        Ints* const owner = &region_.owner[first];
        if (style_->occlusion == Occlusion::commits) settle({owner, Samples}, region_.owners);
        const auto id =
            style_->occlusion == Occlusion::hides ? static_cast<std::int32_t>(region_.owners.size()) : settled;
        for (std::size_t s = 0; s < Samples; ++s) {
            tally.samples_passed += lane_count(lane_bits(passed[s]));
            if (style_->depth_write) stored[s] = pick(passed[s], depth[s], stored[s]);
            owner[s] = pick(passed[s], Ints{} + id, owner[s]);
        }
    }

    const Job& job_;
    Region& region_;
    Footprints& footprints_;
    Totals& totals_;
    int left_;
    int top_;

    std::uint32_t draw_ = 0;
    const Style* style_ = nullptr;
    Ints passes_less_{};
    Ints passes_equal_{};
    Ints passes_all_{};
    DrawCounts counts_;
    std::array<ShadedQuad, region_quads> quads_;
};

}  // namespace

void Region::draw(const Job& job, std::size_t index, std::span<const Chunk> chunks, Footprints& footprints,
                  Totals& totals) {
    switch (job.samples) {
        case 1: RegionFiller<1>(job, index, *this, footprints, totals).fill(index, chunks); break;
        case 2: RegionFiller<2>(job, index, *this, footprints, totals).fill(index, chunks); break;
        case 4: RegionFiller<4>(job, index, *this, footprints, totals).fill(index, chunks); break;
        default: RegionFiller<8>(job, index, *this, footprints, totals).fill(index, chunks); break;
    }
}

void Region::finish(int samples, Totals& totals) {
    if (owner.empty()) return;
    const auto per_quad = static_cast<std::size_t>(samples);
    std::uint64_t covered = 0;
    for (std::size_t first = 0; first < owner.size(); first += per_quad) {
        const std::span<Ints> quad(&owner[first], per_quad);
        if (std::ranges::all_of(quad, [](Ints sample) { return lane_bits(sample != untouched) == 0; })) continue;
        ++covered;
        settle(quad, owners);
    }
    {
        const std::scoped_lock lock(totals.mutex);
        totals.covered_quads += covered;
        for (const Owner& triangle : std::span(owners).subspan(settled + 1))
            totals.draws[triangle.draw].ideal += triangle.shaded;
    }
    *this = {.depth = std::move(depth)};
}

}  // namespace drawcost::raster
