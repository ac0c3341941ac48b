#include "estimator/frame/raster/region.h"

#include "estimator/frame/raster/alpha_test.h"
#include "estimator/frame/raster/cover.h"

namespace drawcost::raster {
namespace {

/// The first two owners stand for no triangle.
constexpr std::int32_t untouched = 0;
constexpr std::int32_t settled = 1;

/// Shades a quad once for each triangle that still owns a sample of it.
template <std::size_t Samples>
void settle(Ints* quad, std::vector<Region::Owner>& owners) {
    const std::span<Ints, Samples> samples(quad, Samples);
    for (const Ints& sample : samples) {
        for (unsigned waiting = lane_bits(sample > settled); waiting != 0; waiting = lane_bits(sample > settled)) {
            const std::int32_t owner = sample[std::countr_zero(waiting)];
            Ints pixels{};
            for (Ints& other : samples) {
                pixels |= other == owner;
                other = pick(other == owner, Ints{} + settled, other);
            }
            Coverage& shaded = owners[static_cast<std::size_t>(owner)].shaded;
            shaded.fragments += lane_count(lane_bits(pixels));
            ++shaded.quads;
        }
    }
}

/// Returns the quads that anything was drawn to.
template <std::size_t Samples>
std::uint64_t settle_all(Region& region) {
    std::uint64_t covered = 0;
    for (std::size_t first = 0; first < region.owner.size(); first += Samples) {
        Ints touched{};
        for (std::size_t s = 0; s < Samples; ++s) touched |= region.owner[first + s] != untouched;
        covered += lane_bits(touched) != 0 ? 1 : 0;
        settle<Samples>(&region.owner[first], region.owners);
    }
    return covered;
}

/// Calls `work` with the number of samples as a constant.
template <class Work>
auto with_samples(int samples, const Work& work) {
    switch (samples) {
        case 1: return work(std::integral_constant<std::size_t, 1>());
        case 2: return work(std::integral_constant<std::size_t, 2>());
        case 4: return work(std::integral_constant<std::size_t, 4>());
        default: return work(std::integral_constant<std::size_t, 8>());
    }
}

/// A style's depth state as masks.
struct DepthRules {
    explicit DepthRules(const Style& style)
        : less(all_if(style.depth_test != DepthTest::equal)),
          equal(all_if(style.depth_test != DepthTest::less)),
          always(all_if(style.depth_test == DepthTest::always)),
          writes(all_if(style.depth_write)),
          shaded_regardless(lane_bits(all_if(style.late_test))) {}

    static Ints all_if(bool condition) { return lanes_of(condition ? 15 : 0); }
    [[nodiscard]] Ints passes(Floats depth, Floats stored) const {
        return ((depth < stored) & less) | ((depth == stored) & equal) | always;
    }

    Ints less;
    Ints equal;
    Ints always;
    Ints writes;
    unsigned shaded_regardless;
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
            const std::span<const std::uint32_t> binned = chunk.in_region(index);
            for (const std::uint32_t at : binned) __builtin_prefetch(&chunk.triangles[at].depth);
            for (const std::uint32_t at : binned) {
                const ScreenTriangle& triangle = chunk.triangles[at];
                const Item& item = job_.items[triangle.item];
                if (!style_ || item.draw != draw_) begin(item);
                const Plane* planes = chunk.planes.data() + triangle.planes;
                const bool plain = !style_->alpha_test && style_->occlusion != Occlusion::commits;
                const std::span<const ShadedQuad> quads =
                    plain ? shade<true>(triangle, planes) : shade<false>(triangle, planes);
                if (quads.empty()) continue;
                if (style_->occlusion == Occlusion::hides) region_.owners.push_back({draw_, {}});
                if (!style_->textures.empty())
                    footprints_.add(item.style, triangle, planes, quads, recent, counts_.textures);
                if (job_.observer) job_.observer({draw_, *style_, triangle, planes}, quads);
            }
        }
        flush();
    }

private:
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
        rules_ = DepthRules(*style_);
    }

    void flush() {
        if (!style_) return;
        if (style_->occlusion != Occlusion::hides) counts_.ideal = counts_.early;
        const std::scoped_lock lock(totals_.mutex);
        totals_.draws[draw_] += counts_;
    }

    /// Tests the triangle's depth, and returns the quads that reach the fragment shader. A `Plain` one has no alpha
    /// test and settles nothing, and takes no branch.
    template <bool Plain>
    std::span<const ShadedQuad> shade(const ScreenTriangle& triangle, const Plane* planes) {
        // Copies stay in registers, whatever the loop stores.
        const DepthRules rules = rules_;
        const Plane plane = triangle.depth;
        const glm::ivec2 origin(left_, top_);
        const glm::ivec2 box(triangle.box.left, triangle.box.top);
        Floats* const depths = region_.depth.data();
        Ints* const owners = region_.owner.data();
        const Ints id =
            Ints{} +
            (style_->occlusion == Occlusion::hides ? static_cast<std::int32_t>(region_.owners.size()) : settled);
        const std::optional<AlphaTester> alpha = Plain ? std::nullopt : AlphaTester::of(*style_, planes);

        const std::span<const CoveredQuad> covered = cover<Samples>(triangle, left_, top_, covered_);
        ShadedQuad* end = shaded_.data();
        unsigned fragments = 0;
        unsigned early_fragments = 0;
        unsigned samples_passed = 0;
        for (const CoveredQuad quad : covered) {
            const glm::ivec2 pixel = origin + 2 * glm::ivec2(quad.index & (quads_across - 1),
                                                             quad.index >> std::countr_zero(unsigned{quads_across}));
            const Floats across = __builtin_convertvector(pixel.x - box.x + Ints{0, 1, 0, 1}, Floats);
            const Floats down = __builtin_convertvector(pixel.y - box.y + Ints{0, 0, 1, 1}, Floats);
            const std::size_t first = static_cast<std::size_t>(quad.index) * Samples;
            std::array<Floats, Samples> depth;
            std::array<Ints, Samples> passed;
            unsigned inside = 0;
            unsigned shaded = 0;
            for (std::size_t s = 0; s < Samples; ++s) {
                const unsigned lanes = quad.samples >> (4 * s) & 15U;
                depth[s] = depth_at(plane, across, down, s);
                passed[s] = lanes_of(lanes) & rules.passes(depth[s], depths[first + s]);
                inside |= lanes;
                shaded |= lane_bits(passed[s]) | (lanes & rules.shaded_regardless);
            }
            fragments += lane_count(inside);
            early_fragments += lane_count(shaded);
            *end = {static_cast<std::uint16_t>(pixel.x), static_cast<std::uint16_t>(pixel.y),
                    static_cast<std::uint8_t>(shaded)};
            end += shaded != 0 ? 1 : 0;

            if (!Plain && shaded == 0) continue;
            const Ints kept = !Plain && alpha ? alpha->passing(across, down) : ~Ints{};
            if (!Plain && style_->occlusion == Occlusion::commits) settle<Samples>(&owners[first], region_.owners);
            for (std::size_t s = 0; s < Samples; ++s) {
                samples_passed += lane_count(lane_bits(passed[s] & kept));
                depths[first + s] = pick(passed[s] & kept & rules.writes, depth[s], depths[first + s]);
                owners[first + s] = pick(passed[s] & kept, id, owners[first + s]);
            }
        }
        const std::span<const ShadedQuad> quads(shaded_.data(), end);
        counts_.rasterized.fragments += fragments;
        counts_.rasterized.quads += covered.size();
        counts_.early.fragments += early_fragments;
        counts_.early.quads += quads.size();
        counts_.samples_passed += samples_passed;
        return quads;
    }

    static Floats depth_at(const Plane& plane, Floats across, Floats down, std::size_t sample) {
        if constexpr (Samples > 1) {
            const auto [x, y] = sample_positions[Samples - 1 + sample];
            across += static_cast<float>(x - 8) / 16;
            down += static_cast<float>(y - 8) / 16;
        }
        return plane.origin + (plane.dx * across + plane.dy * down);
    }

    const Job& job_;
    Region& region_;
    Footprints& footprints_;
    Totals& totals_;
    int left_;
    int top_;

    std::uint32_t draw_ = 0;
    const Style* style_ = nullptr;
    DepthRules rules_{Style()};
    DrawCounts counts_;
    CoveredQuads covered_;
    std::array<ShadedQuad, region_quads + 1> shaded_;
};

}  // namespace

void Region::draw(const Job& job, std::size_t index, std::span<const Chunk> chunks, Footprints& footprints,
                  Totals& totals) {
    with_samples(job.samples, [&](auto samples) {
        RegionFiller<samples()>(job, index, *this, footprints, totals).fill(index, chunks);
    });
}

void Region::finish(int samples, Totals& totals) {
    if (owner.empty()) return;
    const std::uint64_t covered = with_samples(samples, [&](auto count) { return settle_all<count()>(*this); });
    {
        const std::scoped_lock lock(totals.mutex);
        totals.covered_quads += covered;
        for (const Owner& triangle : std::span(owners).subspan(settled + 1))
            totals.draws[triangle.draw].ideal += triangle.shaded;
    }
    *this = {.depth = std::move(depth)};
}

}  // namespace drawcost::raster
