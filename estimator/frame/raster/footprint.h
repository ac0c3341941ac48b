#pragma once

// Which cache lines of which mip levels a pass reads.

#include <atomic>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "estimator/frame/raster/texturing.h"

namespace drawcost::raster {

/// The lines of one region that were read lately, and by which of its 16x16 tiles. Each thread needs its own.
class RecentLines {
public:
    struct Entry {
        std::uint64_t key = 0;
        std::uint32_t region = 0;
        std::uint32_t tiles = 0;
    };

    void begin_region() { ++region_; }
    /// With no tiles when the line is new.
    [[nodiscard]] Entry& find(std::uint64_t key) {
        Entry& entry = entries_[(key * 0x9E3779B97F4A7C15ULL) >> (64U - size_bits)];
        if (entry.key != key || entry.region != region_) entry = {key, region_, 0};
        return entry;
    }

private:
    static constexpr unsigned size_bits = 12;
    std::vector<Entry> entries_ = std::vector<Entry>(std::size_t{1} << size_bits);
    std::uint32_t region_ = 0;
};

class Footprints {
public:
    explicit Footprints(std::span<const Style> styles);

    /// Follows one triangle's quads through each of its style's textures. Safe to call from several threads.
    void add(std::uint32_t style, const ScreenTriangle& triangle, const Plane* planes,
             std::span<const ShadedQuad> quads, RecentLines& recent, std::span<TextureCounts> counts);
    /// Shares each texture's distinct lines between the draws that read it.
    void share_out(std::span<const Item> items, std::span<DrawCounts> draws) const;

private:
    struct Level {
        glm::vec2 texel;              ///< Its size in texture coordinates.
        std::uint64_t columns16 = 0;  ///< Lines across the level, with 16 bits of fraction.
        std::uint64_t rows16 = 0;
        std::uint64_t columns = 0;
        std::uint64_t first_line = 0;
    };

    /// Textures of one style that have the same shape and are sampled alike, and so are followed once.
    struct Group {
        std::vector<const MappedTexture*> members;
        std::vector<std::size_t> first_words;  ///< Of each member, in `touched_`.
        std::vector<Level> levels;
        float line_side = 0;  ///< The shorter one, in texels.
        std::uint64_t key = 0;
    };

    struct Words {
        std::size_t first = 0;
        std::size_t count = 0;
    };

    class Walk;

    std::span<const Style> styles_;
    std::vector<std::vector<Group>> groups_;           ///< By style.
    std::map<std::size_t, Words> words_;               ///< By texture id.
    std::vector<std::atomic<std::uint64_t>> touched_;  ///< A bit for each line of each texture.
};

}  // namespace drawcost::raster
