#pragma once

// Which cache lines of which mip levels a pass reads.

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "estimator/frame/count/raster/surface.h"

namespace drawcost::raster {

/// Lines of one texture past this many, which is 8 GB, are taken for earlier ones.
inline constexpr std::int32_t max_texture_lines = 1 << 27;

/// Textures of one state that have the same shape and are sampled alike, and so are followed once.
struct TextureGroup {
    template <class T>
    using ByLevel = std::array<T, max_mip_levels>;

    std::vector<const MappedTexture*> members;
    std::uint64_t first_line = 0;  ///< Among those of the pass. Groups of the same textures share it.
    ByLevel<float> lines_across{};
    ByLevel<float> lines_down{};
    ByLevel<std::int32_t> pitch{};  ///< `lines_across`, rounded up.
    ByLevel<std::int32_t> start{};
    ByLevel<float> reach{};  ///< Half of a line's shorter side, in texels of the first level.
    ByLevel<float> half_texel_u{};
    ByLevel<float> half_texel_v{};
};

class Footprints {
public:
    explicit Footprints(std::span<const DrawState> states);

    [[nodiscard]] std::span<const TextureGroup> groups_of(std::uint32_t state) const { return groups_[state]; }
    /// Safe to call from several threads.
    void mark_read(std::span<const std::uint64_t> lines);
    /// Shares each texture's distinct lines between the draws that read it.
    void share_out(const Job& job, std::span<DrawCounts> draws) const;

private:
    /// Where the groups that a texture is in keep their lines.
    struct Words {
        std::vector<std::size_t> firsts;
        std::size_t count = 0;
    };

    [[nodiscard]] std::uint64_t distinct_lines(std::size_t texture) const;

    std::vector<std::vector<TextureGroup>> groups_;  ///< By state.
    std::map<std::size_t, Words> words_;             ///< By texture id.
    std::vector<std::uint64_t> read_;                ///< A bit for each line.
    std::mutex mutex_;
};

}  // namespace drawcost::raster
