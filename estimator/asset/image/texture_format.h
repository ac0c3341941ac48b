#pragma once

#include <cstdint>
#include <string_view>

#include "base/units.h"

namespace drawcost::inline assets {

/// `basis` is transcoded on loading; its block is that of the format which it becomes.
enum class Codec : std::uint8_t { uncompressed, astc, etc, bc, pvrtc, atc, basis };

/// How texels lie in GPU memory. An uncompressed format has blocks of one texel, unless texels share their chroma.
struct TextureFormat {
    std::string_view name;  ///< Such as "rgba8", "astc-6x6", "etc2-rgb" or "bc7".
    Codec codec = Codec::uncompressed;
    std::uint8_t block_width = 1;
    std::uint8_t block_height = 1;
    std::uint8_t block_depth = 1;
    std::uint8_t block_bytes = 0;
    std::uint8_t channels = 0;
    bool alpha = false;  ///< It can hold alpha.
    bool hdr = false;    ///< It holds values above 1.

    [[nodiscard]] bool compressed() const { return codec != Codec::uncompressed; }
    [[nodiscard]] double bits_per_texel() const {
        return 8.0 * block_bytes / (block_width * block_height * block_depth);
    }
    /// Bits a texel once the texture unit has unpacked it, which sets the cost of filtering.
    [[nodiscard]] int filtered_bits() const;
    /// One image of this size, in whole blocks.
    [[nodiscard]] Bytes image_bytes(std::uint32_t width, std::uint32_t height, std::uint32_t depth = 1) const;
    bool operator==(const TextureFormat&) const = default;
};

/// The format of this name, in any letter case. An unknown one is an InputError at `where`, with the nearest name.
[[nodiscard]] TextureFormat texture_format(std::string_view name, const SourceLocation& where = {});

/// A texture in GPU memory.
struct TextureLayout {
    TextureFormat format;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t depth = 1;
    std::uint32_t layers = 1;
    std::uint32_t faces = 1;  ///< 6 for a cube.
    std::uint32_t levels = 1;

    [[nodiscard]] std::uint32_t longest_side() const;
    /// The levels of a chain that ends at one texel.
    [[nodiscard]] std::uint32_t full_levels() const;
    /// With all its layers and faces.
    [[nodiscard]] Bytes level_bytes(std::uint32_t level) const;
    [[nodiscard]] Bytes gpu_bytes() const;
    bool operator==(const TextureLayout&) const = default;
};

/// A side's length at a mip level.
[[nodiscard]] constexpr std::uint32_t mip_side(std::uint32_t side, std::uint32_t level) {
    return level < 32 && (side >> level) > 0 ? side >> level : 1;
}

}  // namespace drawcost::inline assets
