#include "estimator/frame/count/raster/region.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimator/frame/count/raster/region.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file for each instruction set.

#include <hwy/cache_control.h>

#include "estimator/frame/count/raster/cover-inl.h"
#include "estimator/frame/count/raster/texture_walk.h"
#include "estimator/frame/count/raster/texturing-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drawcost::raster::HWY_NAMESPACE {
namespace {

/// The first two owners stand for no triangle.
constexpr std::int32_t untouched = 0;
constexpr std::int32_t flushed = 1;

DRAWCOST_INLINE void add_pixels(Coverage& coverage, unsigned pixels) {
    coverage.fragments += count(pixels);
    coverage.quads += count(quads_of(pixels));
}

/// Shades each quad among the `pixels` of a block once for each triangle that still owns a sample of it.
DRAWCOST_INLINE void flush(Region& region, std::size_t block, std::size_t samples, const Mask& pixels) {
    Region::Block<std::int32_t>* const owners = &region.owner[block * samples];
    for (std::size_t sample = 0; sample < samples; ++sample) {
        const Ints own = load(owners[sample].pixels.data());
        const Mask waiting = pixels & (own > flushed);
        for (unsigned left = bits_of(waiting); left != 0;) {
            const std::int32_t owner = owners[sample].pixels[static_cast<std::size_t>(std::countr_zero(left))];
            unsigned owned = bits_of(pixels & equal(own, owner));
            left &= ~owned;
            for (std::size_t later = sample + 1; later < samples; ++later) {
                const Ints other = load(owners[later].pixels.data());
                const Mask same = pixels & equal(other, owner);
                owned |= bits_of(same);
                store(pick(~same, other, flushed), owners[later].pixels.data());
            }
            add_pixels(region.runs[region.run_of[static_cast<std::size_t>(owner)]].shaded, owned);
        }
        store(pick(~waiting, own, flushed), owners[sample].pixels.data());
    }
}

/// With `Multisampled` false, loops over samples fold away.
template <bool Multisampled>
class RegionFiller {
public:
    RegionFiller(const Job& job, float clear_depth, std::size_t index, Region& region, Totals& totals)
        : job_(job),
          clear_depth_(clear_depth),
          region_(region),
          totals_(totals),
          corner_(glm::ivec2(index % RegionGrid(job.size).columns, index / RegionGrid(job.size).columns) *
                  region_side) {}

    void fill(std::size_t index, std::span<const Chunk> chunks) {
        // The triangles lie all over memory, so they are listed first and then fetched ahead of their turn.
        thread_local std::vector<std::pair<const ScreenTriangle*, const Plane*>> listed;
        listed.clear();
        for (const Chunk& chunk : chunks)
            for (const std::uint32_t at : chunk.in_region(index))
                listed.emplace_back(&chunk.triangles[at], chunk.planes.data());
        const std::span triangles(listed);
        std::uint32_t instance = ~0U;
        for (std::size_t i = 0; i < triangles.size(); ++i) {
            const ScreenTriangle* ahead = triangles[std::min(i + 24, triangles.size() - 1)].first;
            hwy::Prefetch(&ahead->x);
            hwy::Prefetch(&ahead->planes);
            const auto [triangle, planes] = triangles[i];
            if (triangle->instance != instance) {
                instance = triangle->instance;
                begin(job_.instances[instance]);
            }
            hwy::Prefetch(planes + triangle->planes);
            queue_.add(*triangle, planes + triangle->planes, corner_, samples());
            if (queue_.is_full()) draw_queue();
        }
        end_draw();
    }

private:
    [[nodiscard]] DRAWCOST_INLINE std::size_t samples() const {
        return Multisampled ? static_cast<std::size_t>(job_.samples) : 1;
    }

    HWY_NOINLINE void begin(const Instance& instance) {
        if (instance_ && instance_->draw == instance.draw) return;
        end_draw();
        if (region_.depth.empty()) region_.depth.assign(region_blocks * samples(), {to_array(Floats(clear_depth_))});
        if (region_.owner.empty()) {
            region_.owner.assign(region_blocks * samples(), {to_array(Ints(untouched))});
            region_.run_of.resize(flushed + 1);
        }
        instance_ = &instance;
        state_ = &job_.state_of(instance);
        region_.runs.push_back({instance.draw, {}});
        counts_ = {.textures = std::move(counts_.textures)};
        counts_.textures.assign(state_->texture_slots, {});
    }

    void end_draw() {
        if (!instance_) return;
        draw_queue();
        if (state_->occlusion != Occlusion::opaque) counts_.ideal = counts_.early;
        const std::scoped_lock lock(totals_.mutex);
        totals_.draws[instance_->draw] += counts_;
    }

    HWY_NOINLINE void draw_queue() {
        const bool plain = !state_->alpha_test && state_->occlusion != Occlusion::translucent;
        const std::span<const ShadedBlock> blocks = plain ? shade<true>() : shade<false>();
        if (state_->occlusion == Occlusion::opaque && !blocks.empty())
            region_.run_of.insert(region_.run_of.end(), queue_.triangles().size(),
                                  static_cast<std::uint32_t>(region_.runs.size() - 1));
        queue_.clear();
        if (blocks.empty()) return;
        if (!state_->textures.empty()) {
            if (!recent_) recent_.emplace();
            walk_textures(blocks, job_.draws[instance_->draw].state, totals_.footprints, *recent_, counts_.textures);
        }
        if (job_.observer) job_.observer(instance_->draw, *state_, blocks);
    }

    /// Tests the depth of the queue's blocks, and returns those that reach the fragment shader. A `Plain` state has no
    /// alpha test and flushes nothing, and takes no branch.
    template <bool Plain>
    HWY_NOINLINE std::span<const ShadedBlock> shade() {
        // Copies stay in registers, whatever the loop stores.
        const DrawState& state = *state_;
        // A test that passes greater depths is the opposite of one that does not, which saves a third comparison.
        const auto passes = [&](CompareOp outcome) {
            return (static_cast<unsigned>(state.depth_test) & static_cast<unsigned>(outcome)) != 0;
        };
        const Mask inverted = every_lane(passes(CompareOp::greater));
        const Mask less = every_lane(passes(CompareOp::less)) ^ inverted;
        const Mask same = every_lane(passes(CompareOp::equal)) ^ inverted;
        const Mask writes = every_lane(state.depth_write);
        const unsigned shaded_regardless = state.late_test ? ~0U : 0;
        const bool opaque = state.occlusion == Occlusion::opaque;
        const std::int32_t first_owner = opaque ? static_cast<std::int32_t>(region_.run_of.size()) : flushed;
        const glm::ivec2 corner = corner_;
        const glm::ivec2 last = glm::ivec2(job_.size.width, job_.size.height) - corner - 1;
        const std::size_t sample_count = samples();
        Region::Block<float>* const depths = region_.depth.data();
        Region::Block<std::int32_t>* const owners = region_.owner.data();

        ShadedBlock* end = shaded_.data();
        Coverage rasterized;
        std::uint64_t samples_passed = 0;
        for (const std::int32_t entry : queue_.blocks()) {
            const std::size_t place = static_cast<std::size_t>(entry) / region_blocks;
            const std::size_t block = static_cast<std::size_t>(entry) % region_blocks;
            const RegionTriangle& triangle = queue_.triangles()[place];
            const ScreenTriangle& screen = *triangle.screen;
            const glm::ivec2 pixel = glm::ivec2(block % blocks_across, block / blocks_across) * block_side;
            const Ints x = load(block_columns.data()) + pixel.x;
            const Ints y = load(block_rows.data()) + pixel.y;
            const Ints off_target = (Ints(last.x) - x) | (Ints(last.y) - y);
            const Floats across = to_floats(x + (corner.x - screen.box.left));
            const Floats down = to_floats(y + (corner.y - screen.box.top));

            Mask passed[Multisampled ? max_samples : 1];  // NOLINT(modernize-avoid-c-arrays): as in Lanes.
            unsigned covered = 0;
            unsigned shaded = 0;
            for (std::size_t s = 0; s < sample_count; ++s) {
                const Mask inside = (triangle.sides(x, y, triangle.origin[s]) | off_target) > -1;
                const Floats depth = depth_at(screen.depth, across, down, s);
                const Floats stored = load(depths[block * sample_count + s].pixels.data());
                passed[s] = inside & ((((depth < stored) & less) | (equal(depth, stored) & same)) ^ inverted);
                covered |= bits_of(inside);
                shaded |= bits_of(passed[s]);
            }
            shaded |= covered & shaded_regardless;
            add_pixels(rasterized, covered);
            if (!Plain && shaded == 0) continue;
            *end = {&screen,
                    triangle.planes,
                    static_cast<std::uint16_t>(corner.x + pixel.x),
                    static_cast<std::uint16_t>(corner.y + pixel.y),
                    static_cast<std::uint16_t>(shaded),
                    0xFFFF};
            if (!Plain && state.alpha_test) {
                const Mask kept = test_alpha(*end, *state.alpha_test);
                end->kept = static_cast<std::uint16_t>(bits_of(kept));
                for (std::size_t s = 0; s < sample_count; ++s) passed[s] = passed[s] & kept;
            }
            end += shaded != 0 ? 1 : 0;
            if (!Plain && state.occlusion == Occlusion::translucent)
                flush(region_, block, sample_count, mask_of(quads_of(shaded) * 15));

            const Ints id = first_owner + (opaque ? static_cast<std::int32_t>(place) : 0);
            for (std::size_t s = 0; s < sample_count; ++s) {
                float* const depth = depths[block * sample_count + s].pixels.data();
                std::int32_t* const owner = owners[block * sample_count + s].pixels.data();
                samples_passed += count(passed[s]);
                store(pick(passed[s] & writes, depth_at(screen.depth, across, down, s), load(depth)), depth);
                store(pick(passed[s], id, load(owner)), owner);
            }
        }
        const std::span<const ShadedBlock> blocks(shaded_.data(), end);
        Coverage early;
        for (const ShadedBlock& block : blocks) add_pixels(early, block.shaded);
        counts_.rasterized += rasterized;
        counts_.early += early;
        counts_.samples_passed += samples_passed;
        return blocks;
    }

    static DRAWCOST_INLINE Mask every_lane(bool condition) { return first_lanes(condition ? lane_count : 0); }

    [[nodiscard]] DRAWCOST_INLINE Floats depth_at(const Plane& plane, const Floats& across, const Floats& down,
                                                  std::size_t sample) const {
        if constexpr (Multisampled) {
            const auto [x, y] = sample_positions[samples() - 1 + sample];
            return (across + static_cast<float>(x - 8) / 16) * plane.dx +
                   (down + static_cast<float>(y - 8) / 16) * plane.dy + plane.origin;
        }
        return across * plane.dx + down * plane.dy + plane.origin;
    }

    const Job& job_;
    float clear_depth_;
    Region& region_;
    Totals& totals_;
    glm::ivec2 corner_;  ///< The region's top left pixel.

    const Instance* instance_ = nullptr;
    const DrawState* state_ = nullptr;
    DrawCounts counts_;
    BlockQueue queue_;
    std::array<ShadedBlock, BlockQueue::max_blocks + 1> shaded_;
    std::optional<RecentLines> recent_;
};

void fill_region(const Job& job, float clear_depth, std::size_t index, std::span<const Chunk> chunks, Region& region,
                 Totals& totals) {
    if (job.samples == 1)
        RegionFiller<false>(job, clear_depth, index, region, totals).fill(index, chunks);
    else
        RegionFiller<true>(job, clear_depth, index, region, totals).fill(index, chunks);
}

/// Returns the quads that anything was drawn to.
DRAWCOST_INLINE std::uint64_t flush_blocks(Region& region, std::size_t samples) {
    std::uint64_t covered = 0;
    for (std::size_t block = 0; block < region_blocks; ++block) {
        unsigned touched = 0;
        for (std::size_t s = 0; s < samples; ++s)
            touched |= bits_of(load(region.owner[block * samples + s].pixels.data()) > untouched);
        covered += count(quads_of(touched));
        flush(region, block, samples, first_lanes(lane_count));
    }
    return covered;
}

std::uint64_t flush_region(Region& region, int samples) {
    return samples == 1 ? flush_blocks(region, 1) : flush_blocks(region, static_cast<std::size_t>(samples));
}

}  // namespace
}  // namespace drawcost::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drawcost::raster {

void Region::draw(const Job& job, float clear_depth, std::size_t index, std::span<const Chunk> chunks, Totals& totals) {
    DRAWCOST_BEST_COPY(fill_region)(job, clear_depth, index, chunks, *this, totals);
}

void Region::finish(int samples, Totals& totals) {
    if (owner.empty()) return;
    const std::uint64_t covered = DRAWCOST_BEST_COPY(flush_region)(*this, samples);
    {
        const std::scoped_lock lock(totals.mutex);
        totals.covered_quads += covered;
        for (const Run& run : runs) totals.draws[run.draw].ideal += run.shaded;
    }
    *this = {.depth = std::move(depth)};
}

}  // namespace drawcost::raster
#endif
