#include "estimator/frame/count/raster/texture_walk.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "estimator/frame/count/raster/texture_walk.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file for each instruction set.

#include "estimator/frame/count/raster/texturing-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drawcost::raster::HWY_NAMESPACE {
namespace {

/// For each set of a block's quads, the x and the y of those in it.
constexpr auto centres = [] {
    std::array<std::array<std::array<float, 4>, 2>, 16> all{};
    for (std::size_t quads = 0; quads < all.size(); ++quads) {
        for (std::size_t quad = 0, found = 0; quad < 4; ++quad) {
            if ((quads >> quad & 1U) == 0) continue;
            all[quads][0][found] = static_cast<float>(block_columns[4 * quad]) + 0.5F;
            all[quads][1][found++] = static_cast<float>(block_rows[4 * quad]) + 0.5F;
        }
    }
    return all;
}();

/// The quads of some blocks, as a column for each number, so that one vector may hold those of many triangles.
class QuadTable {
public:
    static constexpr std::size_t max_blocks = 128;

    /// `set` is the texture coordinates to keep.
    void fill(std::span<const ShadedBlock> blocks, std::size_t set) {
        std::size_t row = 0;
        for (const ShadedBlock& block : blocks) {
            // The multiplication brings bits 0, 4, 8 and 12 together.
            const unsigned quads = (quads_of(block.shaded) * 0x1248U) >> 12U & 15U;
            const auto left = static_cast<float>(block.x - block.triangle->box.left);
            const auto top = static_cast<float>(block.y - block.triangle->box.top);
            for (std::size_t i = 0; i < 4; ++i) x_[row + i] = left + centres[quads][0][i];
            for (std::size_t i = 0; i < 4; ++i) y_[row + i] = top + centres[quads][1][i];
            std::fill_n(&tile_[row], 4, block.x / 16 % 4 + block.y / 16 % 4 * 4);
            put(block.planes[0], planes_[0], row);
            put(block.planes[1 + 2 * set], planes_[1], row);
            put(block.planes[2 + 2 * set], planes_[2], row);
            row += count(quads);
        }
        size_ = row;
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Which 16x16 pixels of the region each of sixteen quads is in.
    [[nodiscard]] DRAWCOST_INLINE Ints tiles(std::size_t row) const { return load(&tile_[row]); }
    [[nodiscard]] DRAWCOST_INLINE UvSamples sample(std::size_t row, const UvTransform& transform) const {
        return sample_at({get(planes_[0], row), get(planes_[1], row), get(planes_[2], row)}, transform, load(&x_[row]),
                         load(&y_[row]));
    }

private:
    template <class T>
    using Column = std::array<T, 4 * max_blocks + lane_count>;
    using PlaneColumns = std::array<Column<float>, 3>;

    static DRAWCOST_INLINE void put(Plane plane, PlaneColumns& columns, std::size_t row) {
        std::fill_n(&columns[0][row], 4, plane.origin);
        std::fill_n(&columns[1][row], 4, plane.dx);
        std::fill_n(&columns[2][row], 4, plane.dy);
    }

    static DRAWCOST_INLINE Planes get(const PlaneColumns& columns, std::size_t row) {
        return {load(&columns[0][row]), load(&columns[1][row]), load(&columns[2][row])};
    }

    alignas(64) Column<float> x_{};
    Column<float> y_{};
    Column<std::int32_t> tile_{};
    std::array<PlaneColumns, 3> planes_{};
    std::size_t size_ = 0;
};

/// Follows one group over a table of quads.
class GroupWalk {
public:
    GroupWalk(const TextureGroup& group, Footprints& footprints, RecentLines& recent)
        : group_(group), texture_(*group.members.front()), footprints_(footprints), recent_(recent) {
        std::fill_n(reads_.begin(), look_back, -1);
    }

    TextureCounts run(const QuadTable& quads) {
        static constexpr LaneArray<std::int32_t> level_bits{1,   2,   4,    8,    16,   32,   64,    128,
                                                            256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
        Ints taps = 0;
        Ints levels = 0;
        for (std::size_t row = 0; row < quads.size(); row += lane_count) {
            const Mask lanes = first_lanes(quads.size() - row);
            const UvSamples sample = quads.sample(row, texture_.transform);
            const MipChoices mip = choose_mip(sample, texture_);
            const Mask two_levels = lanes & mip.two_levels;
            const Mask anisotropic = lanes & (mip.probes > 1);
            counts_.non_base_quads += count(two_levels | (lanes & (mip.level > 0)));
            counts_.trilinear_quads += count(two_levels & ~anisotropic);
            counts_.anisotropic_quads += count(anisotropic);
            taps = taps + pick(lanes, mip.probes, 0) + pick(two_levels, mip.probes, 0);
            const Ints bit = look_up(level_bits, mip.level);
            levels = levels | pick(lanes, bit, 0) | pick(two_levels, bit + bit, 0);

            const Uvs centre = within_texture(sample.at, texture_.sampler);
            add_level(sample, centre, mip, {lanes, mip.level, quads.tiles(row)});
            if (bits_of(two_levels) != 0)
                add_level(sample, centre, mip, {two_levels, pick(two_levels, mip.level + 1, 0), quads.tiles(row)});
        }
        count_reads();
        counts_.quads = quads.size();
        for (const std::int32_t some : to_array(taps)) counts_.taps += static_cast<std::uint32_t>(some);
        for (const std::int32_t some : to_array(levels)) counts_.levels |= static_cast<std::uint32_t>(some);
        return counts_;
    }

private:
    static constexpr std::size_t look_back = 4;
    static constexpr std::size_t max_reads = 1024;

    struct Readers {
        Mask lanes;
        Ints level;
        Ints tile;
    };

    DRAWCOST_INLINE void add_level(const UvSamples& sample, const Uvs& centre, const MipChoices& mip,
                                   const Readers& quads) {
        // Quads that lie no further apart than a line cannot step over one, so their centres find every line.
        const Floats reach = look_up(group_.reach, quads.level);
        const Mask spread = quads.lanes & (max(mip.step_x, mip.step_y) > reach * reach);
        read(centre, {quads.lanes & ~spread, quads.level, quads.tile});
        if (bits_of(spread) != 0) add_spread(sample, mip, reach, {spread, quads.level, quads.tile});
    }

    /// Reads at a grid of points within each quad.
    DRAWCOST_INLINE void add_spread(const UvSamples& sample, const MipChoices& mip, const Floats& reach,
                                    Readers quads) {
        const Floats across = to_floats(min(truncated(sqrt(mip.step_x) / reach) + 1, mip.probes + mip.probes));
        const Floats down = to_floats(min(truncated(sqrt(mip.step_y) / reach) + 1, mip.probes + mip.probes));
        // Pixels that are far apart each bring the neighbouring lines that their own filter straddles.
        const Mask straddles = mip.probes < (texture_.sampler.minify == Filter::linear ? 2 : 0);
        const Uvs half_texel{pick(straddles, look_up(group_.half_texel_u, quads.level), 0),
                             pick(straddles, look_up(group_.half_texel_v, quads.level), 0)};
        Floats column = 0.5F;
        Floats row = 0.5F;
        while (bits_of(quads.lanes) != 0) {
            const Floats x = column * 2 / across - 1;
            const Floats y = row * 2 / down - 1;
            const Uvs at{sample.at.u + sample.dx.u * x + sample.dy.u * y,
                         sample.at.v + sample.dx.v * x + sample.dy.v * y};
            read(within_texture({at.u - half_texel.u, at.v - half_texel.v}, texture_.sampler), quads);
            if (bits_of(quads.lanes & straddles) != 0)
                read(within_texture({at.u + half_texel.u, at.v + half_texel.v}, texture_.sampler),
                     {quads.lanes & straddles, quads.level, quads.tile});
            const Mask row_ends = column + 1 > across;
            column = pick(~row_ends, column + 1, 0.5F);
            row = pick(row_ends, row + 1, row);
            quads.lanes = quads.lanes & (row < down);
        }
    }

    DRAWCOST_INLINE void read(const Uvs& at, const Readers& quads) {
        const Ints line =
            look_up(group_.start, quads.level) + truncated(at.u * look_up(group_.lines_across, quads.level)) +
            truncated(at.v * look_up(group_.lines_down, quads.level)) * look_up(group_.pitch, quads.level);
        read_count_ +=
            pack(((line & (max_texture_lines - 1)) << 4) | quads.tile, quads.lanes, &reads_[look_back + read_count_]);
        if (read_count_ >= max_reads) count_reads();
    }

    HWY_NOINLINE void count_reads() {
        // Most reads repeat one of the last few, and are dropped sixteen at a time.
        std::array<std::int32_t, max_reads + 2 * lane_count> left;
        std::size_t left_count = 0;
        for (std::size_t first = 0; first < read_count_; first += lane_count) {
            const std::int32_t* reads = &reads_[look_back + first];
            Mask repeats = ~first_lanes(read_count_ - first);
            HWY_UNROLL(4)
            for (std::size_t back = 1; back <= look_back; ++back)
                repeats = repeats | equal(load(reads), load(reads - back));
            left_count += pack(load(reads), ~repeats, &left[left_count]);
        }
        read_count_ = 0;

        std::array<std::uint64_t, max_reads + lane_count> new_lines;
        std::size_t new_count = 0;
        std::uint64_t new_in_tile = 0;
        const std::uint64_t first_line = group_.first_line;
        for (const std::int32_t read : std::span(left).first(left_count)) {
            const std::uint64_t line = first_line + (static_cast<std::uint32_t>(read) >> 4U);
            const std::uint64_t tile = std::uint64_t{1} << (static_cast<std::uint32_t>(read) & 15U);
            std::uint64_t& place = recent_.places[(line * 0x9E3779B97F4A7C15ULL) >> (64U - RecentLines::place_bits)];
            const std::uint64_t is_new = place >> RecentLines::tile_bits != line + 1 ? 1 : 0;
            const std::uint64_t tiles = place & (is_new - 1);
            new_in_tile += (tiles & tile) == 0 ? 1 : 0;
            place = (line + 1) << RecentLines::tile_bits | tiles | tile;
            new_lines[new_count] = line;
            new_count += is_new;
        }
        counts_.tile_lines += new_in_tile;
        counts_.region_lines += new_count;
        if (new_count > 0) footprints_.mark_read({new_lines.data(), new_count});
    }

    const TextureGroup& group_;
    const MappedTexture& texture_;
    Footprints& footprints_;
    RecentLines& recent_;
    TextureCounts counts_;
    std::array<std::int32_t, look_back + max_reads + 2 * lane_count> reads_;  ///< Each is a line times 16, plus a tile.
    std::size_t read_count_ = 0;
};

void walk(std::span<const ShadedBlock> blocks, std::uint32_t state, Footprints& footprints, RecentLines& recent,
          std::span<TextureCounts> counts) {
    thread_local const auto quads = std::make_unique<QuadTable>();
    for (std::size_t first = 0; first < blocks.size(); first += QuadTable::max_blocks) {
        std::optional<std::size_t> set;
        for (const TextureGroup& group : footprints.groups_of(state)) {
            if (set != group.members.front()->uv) {
                set = group.members.front()->uv;
                quads->fill(blocks.subspan(first, std::min(blocks.size() - first, QuadTable::max_blocks)), *set);
            }
            const TextureCounts walked = GroupWalk(group, footprints, recent).run(*quads);
            for (const MappedTexture* member : group.members) counts[member->slot] += walked;
        }
    }
}

}  // namespace
}  // namespace drawcost::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drawcost::raster {

void walk_textures(std::span<const ShadedBlock> blocks, std::uint32_t state, Footprints& footprints,
                   RecentLines& recent, std::span<TextureCounts> counts) {
    DRAWCOST_BEST_COPY(walk)(blocks, state, footprints, recent, counts);
}

}  // namespace drawcost::raster
#endif
