// Windows and OS/2 bitmaps. The size of the header tells its version.

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

constexpr std::uint32_t file_header_size = 14;
constexpr std::uint32_t core_header_size = 12;
constexpr std::uint32_t info_header_size = 40;
constexpr std::uint32_t os2_header_size = 64;
constexpr std::uint32_t v4_header_size = 108;
constexpr std::uint32_t v5_header_size = 124;

constexpr std::uint32_t bit_fields = 3;
constexpr std::uint32_t embedded_png = 5;
constexpr std::uint32_t alpha_bit_fields = 6;

struct Header {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t bits = 0;
    std::uint32_t compression = 0;
    std::uint32_t packed_bytes = 0;
    bool has_masks = false;
    std::array<std::uint32_t, 4> masks{};
};

Header read_header(ByteReader& file) {
    Header header{.start = file.seek(10).u32(), .size = file.u32()};
    if (header.size < core_header_size || header.size > v5_header_size)
        file.fail("is damaged: no BMP has a header of " + std::to_string(header.size) + " bytes");
    const bool is_core = header.size == core_header_size;
    header.width = is_core ? file.u16() : file.u32();
    // The height is negative when the rows run from the top down.
    const std::int64_t height = is_core ? std::int64_t{file.u16()} : static_cast<std::int32_t>(file.u32());
    header.height = static_cast<std::uint32_t>(std::abs(height));
    header.bits = file.skip(2).u16();
    if (header.size >= 24) {
        header.compression = file.u32();
        header.packed_bytes = file.u32();
    }
    // OS/2 has the same number for Huffman coding.
    header.has_masks =
        (header.compression == bit_fields && header.size != os2_header_size) || header.compression == alpha_bit_fields;
    if (header.has_masks) {
        file.seek(file_header_size + info_header_size);
        header.masks = {file.u32(), file.u32(), file.u32()};
        if (header.size >= info_header_size + 16 || header.compression == alpha_bit_fields)
            header.masks[3] = file.u32();
    }
    return header;
}

/// Without masks the fourth byte is padding by the format's rules, yet paint programs keep alpha in it.
bool uses_fourth_byte(std::string_view texels) {
    if (texels[3] != '\0' && texels[3] != '\xFF') return true;
    for (std::size_t at = 3; at < texels.size(); at += 4)
        if (texels[at] != texels[3]) return true;
    return false;
}

/// The layouts that stb_image reads correctly.
bool is_decodable(const Header& header) {
    if (header.size == core_header_size) return header.bits == 24 && header.start == file_header_size + header.size;
    if (header.size != info_header_size && header.size != v4_header_size && header.size != v5_header_size) return false;
    if (header.bits <= 8) return header.bits != 2 && header.start <= file_header_size + header.size + 1024;
    const std::uint32_t mask_bytes = header.has_masks && header.size == info_header_size ? 12 : 0;
    const auto fits_a_byte = [](std::uint32_t mask) { return std::popcount(mask) <= 8; };
    return header.bits <= 32 && header.start == file_header_size + header.size + mask_bytes &&
           std::ranges::all_of(header.masks, fits_a_byte) &&
           (!header.has_masks || std::ranges::count(std::span(header.masks).first(3), 0U) == 0);
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const Header header = read_header(file);
    TextureLayout layout{texture_format("rgb8"), header.width, header.height};
    check_layout(file, layout);
    file.seek(header.start);

    if (header.compression != 0 && !header.has_masks) {
        file.skip(std::max(header.packed_bytes, 1U));
        // Flight simulators put a FourCC such as DXT3 there.
        const bool may_have_alpha = header.compression == embedded_png || header.compression > 0xFFFF;
        layout.format = source_format(true, may_have_alpha, "8");
        return source_image(file, "bmp", layout, "a compressed BMP");
    }
    if (header.bits != 24 && (!std::has_single_bit(header.bits) || header.bits > 64))
        file.fail("is damaged: no BMP has " + std::to_string(header.bits) + " bits a texel");
    const std::string_view texels =
        file.take((std::uint64_t{header.width} * header.bits + 31) / 32 * 4 * header.height);
    const bool alpha =
        header.has_masks ? header.masks[3] != 0 : header.bits == 64 || (header.bits == 32 && uses_fourth_byte(texels));
    layout.format = source_format(true, alpha, header.bits == 64 ? "16" : "8");
    return source_image(file, "bmp", layout, is_decodable(header) ? "" : "a BMP with a rare header or texel layout");
}

}  // namespace

extern const ImageFormat bmp_format{.extensions = ".bmp ",
                                    .recognises = [](const FileData& data) { return data.text().starts_with("BM"); },
                                    .read = read};

}  // namespace drawcost::inline importers
