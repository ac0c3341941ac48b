#pragma once

#include <array>
#include <cstdint>

namespace drawcost::texels {

inline constexpr std::uint32_t cache_line_bytes = 64;

/// One texture of one draw, over the quads that pass the early depth test.
struct TextureCounts {
    std::uint64_t quads = 0;  ///< Where `is_measured`, each counts once for each read that it makes.
    std::uint64_t non_base_quads = 0;
    std::uint64_t trilinear_quads = 0;  ///< And not anisotropic.
    std::uint64_t anisotropic_quads = 0;
    std::uint64_t taps = 0;          ///< Bilinear taps for one pixel of each quad.
    std::uint64_t tile_lines = 0;    ///< Distinct cache lines in each 16x16 pixels, summed.
    std::uint64_t region_lines = 0;  ///< Likewise in each 64x64.
    std::uint64_t pass_lines = 0;    ///< The draw's share of those in the whole pass.
    std::uint32_t levels = 0;        ///< A bit for each mip level that is read.
    bool is_measured = false;        ///< By running the shader, and not by following a mesh's coordinates.

    /// The fields that add up.
    static constexpr std::array sums{&TextureCounts::quads,
                                     &TextureCounts::non_base_quads,
                                     &TextureCounts::trilinear_quads,
                                     &TextureCounts::anisotropic_quads,
                                     &TextureCounts::taps,
                                     &TextureCounts::tile_lines,
                                     &TextureCounts::region_lines,
                                     &TextureCounts::pass_lines};

    /// From a sample to the whole.
    [[nodiscard]] TextureCounts scaled(double factor) const;
    TextureCounts& operator+=(const TextureCounts& other);
    bool operator==(const TextureCounts&) const = default;
};

}  // namespace drawcost::texels
