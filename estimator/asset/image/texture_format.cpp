#include "estimator/asset/image/texture_format.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/text/names.h"

namespace drawcost::inline assets {
namespace {

enum Trait : std::uint8_t { none = 0, alpha = 1, hdr = 2 };

constexpr TextureFormat block(std::string_view name, Codec codec, std::array<std::uint8_t, 3> size, std::uint8_t bytes,
                              std::uint8_t channels, unsigned traits = none) {
    return {name, codec, size[0], size[1], size[2], bytes, channels, (traits & alpha) != 0, (traits & hdr) != 0};
}
constexpr TextureFormat plain(std::string_view name, std::uint8_t bytes, std::uint8_t channels,
                              unsigned traits = none) {
    return block(name, Codec::uncompressed, {1, 1, 1}, bytes, channels, traits);
}
/// Uncompressed, but neighbouring texels share a byte or their chroma.
constexpr TextureFormat shared(std::string_view name, std::array<std::uint8_t, 2> size, std::uint8_t bytes,
                               std::uint8_t channels) {
    return block(name, Codec::uncompressed, {size[0], size[1], 1}, bytes, channels);
}
constexpr TextureFormat four_by_four(std::string_view name, Codec codec, std::uint8_t bytes, std::uint8_t channels,
                                     unsigned traits = none) {
    return block(name, codec, {4, 4, 1}, bytes, channels, traits);
}
/// The name gives the block, as in "astc-10x6", "astc-4x4x3" or "astc-6x6-hdr".
constexpr TextureFormat astc(std::string_view name) {
    std::array<std::uint8_t, 3> size{0, 0, 0};
    std::size_t axis = 0;
    for (const char letter : name) {
        if (letter == 'x') ++axis;
        if (letter >= '0' && letter <= '9') size[axis] = static_cast<std::uint8_t>(size[axis] * 10 + (letter - '0'));
    }
    if (axis == 1) size[2] = 1;
    return block(name, Codec::astc, size, 16, 4, name.ends_with("hdr") ? alpha | hdr : alpha);
}

// GPUs have no three-channel texels of 8 or 16 bits a channel: drivers pad them to four.
constexpr std::array formats{
    // clang-format off
    plain("r8", 1, 1), plain("rg8", 2, 2), plain("rgb8", 4, 3), plain("rgba8", 4, 4, alpha),
    plain("a8", 1, 1, alpha), plain("la8", 2, 2, alpha), plain("rg4", 1, 2), plain("rgb332", 1, 3),
    plain("rgb565", 2, 3), plain("rgba4", 2, 4, alpha), plain("rgb5a1", 2, 4, alpha), plain("rgb10a2", 4, 4, alpha),
    plain("r16", 2, 1), plain("rg16", 4, 2), plain("rgb16", 8, 3), plain("rgba16", 8, 4, alpha),
    plain("la16", 4, 2, alpha),
    plain("r32", 4, 1), plain("rg32", 8, 2), plain("rgb32", 12, 3), plain("rgba32", 16, 4, alpha),
    plain("r16f", 2, 1, hdr), plain("rg16f", 4, 2, hdr), plain("rgb16f", 8, 3, hdr), plain("rgba16f", 8, 4, alpha | hdr),
    plain("r32f", 4, 1, hdr), plain("rg32f", 8, 2, hdr), plain("rgb32f", 12, 3, hdr),
    plain("rgba32f", 16, 4, alpha | hdr), plain("rg11b10f", 4, 3, hdr), plain("rgb9e5", 4, 3, hdr),
    plain("d16", 2, 1), plain("d24s8", 4, 2), plain("d32f", 4, 1), plain("d32fs8", 8, 2),
    plain("d16s8", 3, 2), plain("la4", 1, 2, alpha), shared("r1", {8, 1}, 1, 1), shared("rgbg8", {2, 1}, 4, 3),

    // Video. Direct3D pads NV11 to 16 bits a texel.
    plain("ayuv", 4, 4, alpha), plain("y410", 4, 4, alpha), plain("y416", 8, 4, alpha), plain("v408", 3, 3),
    shared("yuy2", {2, 1}, 4, 3), shared("y210", {2, 1}, 8, 3), shared("y216", {2, 1}, 8, 3),
    shared("nv12", {2, 2}, 6, 3), shared("p010", {2, 2}, 12, 3), shared("p016", {2, 2}, 12, 3),
    shared("nv11", {4, 1}, 8, 3), shared("p208", {2, 1}, 4, 3), shared("v208", {1, 2}, 4, 3),

    four_by_four("etc1", Codec::etc, 8, 3), four_by_four("etc2-rgb", Codec::etc, 8, 3),
    four_by_four("etc2-rgba1", Codec::etc, 8, 4, alpha), four_by_four("etc2-rgba", Codec::etc, 16, 4, alpha),
    four_by_four("eac-r11", Codec::etc, 8, 1), four_by_four("eac-rg11", Codec::etc, 16, 2),

    four_by_four("bc1", Codec::bc, 8, 3), four_by_four("bc1a", Codec::bc, 8, 4, alpha),
    four_by_four("bc2", Codec::bc, 16, 4, alpha), four_by_four("bc3", Codec::bc, 16, 4, alpha),
    four_by_four("bc4", Codec::bc, 8, 1), four_by_four("bc5", Codec::bc, 16, 2),
    four_by_four("bc6h", Codec::bc, 16, 3, hdr), four_by_four("bc7", Codec::bc, 16, 4, alpha),

    four_by_four("atc-rgb", Codec::atc, 8, 3), four_by_four("atc-rgba", Codec::atc, 16, 4, alpha),

    block("pvrtc-rgb-2bpp", Codec::pvrtc, {8, 4, 1}, 8, 3), four_by_four("pvrtc-rgb-4bpp", Codec::pvrtc, 8, 3),
    block("pvrtc-2bpp", Codec::pvrtc, {8, 4, 1}, 8, 4, alpha), four_by_four("pvrtc-4bpp", Codec::pvrtc, 8, 4, alpha),
    block("pvrtc2-2bpp", Codec::pvrtc, {8, 4, 1}, 8, 4, alpha), four_by_four("pvrtc2-4bpp", Codec::pvrtc, 8, 4, alpha),

    four_by_four("basis-etc1s", Codec::basis, 8, 3), four_by_four("basis-etc1s-alpha", Codec::basis, 16, 4, alpha),
    four_by_four("basis-uastc", Codec::basis, 16, 4, alpha),
    four_by_four("basis-uastc-hdr", Codec::basis, 16, 3, hdr),

    astc("astc-4x4"), astc("astc-5x4"), astc("astc-5x5"), astc("astc-6x5"), astc("astc-6x6"), astc("astc-8x5"),
    astc("astc-8x6"), astc("astc-8x8"), astc("astc-10x5"), astc("astc-10x6"), astc("astc-10x8"), astc("astc-10x10"),
    astc("astc-12x10"), astc("astc-12x12"),
    astc("astc-4x4-hdr"), astc("astc-5x4-hdr"), astc("astc-5x5-hdr"), astc("astc-6x5-hdr"), astc("astc-6x6-hdr"),
    astc("astc-8x5-hdr"), astc("astc-8x6-hdr"), astc("astc-8x8-hdr"), astc("astc-10x5-hdr"), astc("astc-10x6-hdr"),
    astc("astc-10x8-hdr"), astc("astc-10x10-hdr"), astc("astc-12x10-hdr"), astc("astc-12x12-hdr"),
    astc("astc-3x3x3"), astc("astc-4x3x3"), astc("astc-4x4x3"), astc("astc-4x4x4"), astc("astc-5x4x4"),
    astc("astc-5x5x4"), astc("astc-5x5x5"), astc("astc-6x5x5"), astc("astc-6x6x5"), astc("astc-6x6x6"),
    // clang-format on
};

constexpr auto format_names = [] {
    std::array<std::string_view, formats.size()> names;
    std::ranges::transform(formats, names.begin(), &TextureFormat::name);
    return names;
}();

}  // namespace

int TextureFormat::filtered_bits() const {
    if (!compressed()) return block_bytes * 8 / (block_width * block_height);
    return hdr ? 64 : 32;
}

Bytes TextureFormat::image_bytes(std::uint32_t width, std::uint32_t height, std::uint32_t depth) const {
    // The first PVRTC blends each block with its neighbours, so an image has at least two each way.
    const std::uint64_t least = name.starts_with("pvrtc-") ? 2 : 1;
    const auto blocks = [](std::uint64_t texels, std::uint64_t side) { return (texels + side - 1) / side; };
    return {std::max(blocks(width, block_width), least) * std::max(blocks(height, block_height), least) *
            blocks(depth, block_depth) * block_bytes};
}

TextureFormat texture_format(std::string_view name, const SourceLocation& where) {
    return formats[index_of_name("texture format", name, format_names, where)];
}

std::uint32_t TextureLayout::longest_side() const { return std::max({width, height, depth}); }

std::uint32_t TextureLayout::full_levels() const { return std::bit_width(longest_side()); }

Bytes TextureLayout::level_bytes(std::uint32_t level) const {
    return format.image_bytes(mip_side(width, level), mip_side(height, level), mip_side(depth, level)) * layers * faces;
}

Bytes TextureLayout::gpu_bytes() const {
    Bytes total;
    for (std::uint32_t level = 0; level < levels; ++level) total += level_bytes(level);
    return total;
}

}  // namespace drawcost::inline assets
