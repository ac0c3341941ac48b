#include <algorithm>
#include <bit>

#include "estimator/import/image/image_format.h"

namespace drawcost {
namespace {

constexpr FormatCode four_letters(std::string_view letters, std::string_view name) {
    std::uint32_t code = 0;
    for (std::size_t index = 0; index < 4; ++index) code |= static_cast<std::uint32_t>(letters[index]) << (8 * index);
    return {code, code, name};
}

// clang-format off
constexpr auto legacy_formats = std::to_array<FormatCode>({
    four_letters("DXT1", "bc1"), four_letters("DXT2", "bc2"), four_letters("DXT3", "bc2"), four_letters("DXT4", "bc3"),
    four_letters("DXT5", "bc3"), four_letters("RXGB", "bc3"), four_letters("ATI1", "bc4"), four_letters("BC4U", "bc4"),
    four_letters("BC4S", "bc4"), four_letters("ATI2", "bc5"), four_letters("BC5U", "bc5"), four_letters("BC5S", "bc5"),
    four_letters("ETC ", "etc1"), four_letters("ETC1", "etc1"), four_letters("ETC2", "etc2-rgb"),
    four_letters("ET2A", "etc2-rgba"), four_letters("PTC2", "pvrtc-2bpp"), four_letters("PTC4", "pvrtc-4bpp"),
    four_letters("ATC ", "atc-rgb"), four_letters("ATCA", "atc-rgba"), four_letters("ATCE", "atc-rgba"),
    four_letters("ATCI", "atc-rgba"), 
    {36, 36, "rgba16"}, {110, 110, "rgba16"}, {111, 111, "r16f"}, {112, 112, "rg16f"}, {113, 113, "rgba16f"},
    {114, 114, "r32f"}, {115, 115, "rg32f"}, {116, 116, "rgba32f"}});

constexpr auto dxgi_formats = std::to_array<FormatCode>({
    {1, 2, "rgba32f"}, {3, 4, "rgba32"}, {5, 6, "rgb32f"}, {7, 8, "rgb32"}, {9, 10, "rgba16f"}, {11, 14, "rgba16"},
    {15, 16, "rg32f"}, {17, 18, "rg32"}, {19, 22, "d32fs8"}, {23, 25, "rgb10a2"}, {26, 26, "rg11b10f"},
    {27, 32, "rgba8"}, {33, 34, "rg16f"}, {35, 38, "rg16"}, {39, 39, "r32f"}, {40, 40, "d32f"}, {41, 41, "r32f"},
    {42, 43, "r32"}, {44, 47, "d24s8"}, {48, 52, "rg8"}, {53, 54, "r16f"}, {55, 55, "d16"}, {56, 59, "r16"},
    {60, 64, "r8"}, {65, 65, "a8"}, {67, 67, "rgb9e5"}, {70, 72, "bc1"}, {73, 75, "bc2"}, {76, 78, "bc3"},
    {79, 81, "bc4"}, {82, 84, "bc5"}, {85, 85, "rgb565"}, {86, 86, "rgb5a1"}, {87, 87, "rgba8"}, {88, 88, "rgb8"},
    {89, 89, "rgb10a2"}, {90, 91, "rgba8"}, {92, 93, "rgb8"}, {94, 96, "bc6h"}, {97, 99, "bc7"}, {115, 115, "rgba4"},
    {191, 191, "rgba4"}});
// clang-format on

constexpr std::uint32_t has_alpha_flags = 0x3;
constexpr std::uint32_t four_letters_flag = 0x4;

/// The oldest way to give a format: bits a texel, and a mask for each channel.
std::string_view format_by_masks(std::uint32_t bits, std::array<std::uint32_t, 3> colors, bool alpha) {
    const int red = std::popcount(colors[0]);
    const bool one_color = colors[1] == 0 || colors[1] == colors[0];
    if (bits == 8 && one_color) return alpha ? "a8" : "r8";
    if (bits == 8) return "rgb332";
    if (bits == 16 && one_color) return alpha ? "la8" : "r16";
    if (bits == 16 && red == 8) return "rg8";
    if (bits == 16 && red == 5) return alpha ? "rgb5a1" : "rgb565";
    if (bits == 16) return "rgba4";
    if (bits == 32 && red == 32) return "r32f";
    if (bits == 32 && red == 16) return "rg16";
    if (bits == 32 && red == 10) return "rgb10a2";
    if (bits == 32 && alpha) return "rgba8";
    return bits == 24 || bits == 32 ? "rgb8" : "";
}

void read_extended_header(ByteReader& file, TextureLayout& layout) {
    const std::uint32_t code = file.seek(128).u32();
    const bool is_volume = file.u32() == 4;
    layout.faces = (file.u32() & 0x4) != 0 ? 6 : 1;
    layout.layers = std::max(file.u32(), 1U);
    layout.depth = is_volume ? std::max(file.seek(24).u32(), 1U) : 1;
    file.seek(148);
    const std::uint32_t astc_step = code - 133;
    const auto format = astc_step < 56 ? astc_format(astc_step / 4) : find_format(dxgi_formats, code);
    if (!format) refuse_format(file, "DXGI format", code);
    layout.format = *format;
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    TextureLayout layout;
    layout.height = file.seek(12).u32();
    layout.width = file.u32();
    const std::uint32_t depth = file.skip(4).u32();
    layout.levels = std::max(file.u32(), 1U);
    const std::uint32_t flags = file.seek(80).u32();
    const std::uint32_t code = file.u32();
    const std::uint32_t bits = file.u32();
    const std::array colors{file.u32(), file.u32(), file.u32()};
    const std::uint32_t shape = file.seek(112).u32();
    if ((shape & 0x200) != 0) layout.faces = static_cast<std::uint32_t>(std::popcount(shape & 0xFC00));
    if ((shape & 0x200000) != 0) layout.depth = std::max(depth, 1U);
    file.seek(128);

    const bool alpha = (flags & has_alpha_flags) != 0;
    if ((flags & four_letters_flag) == 0) {
        const std::string_view name = format_by_masks(bits, colors, alpha);
        if (name.empty()) refuse_format(file, "bits a texel", bits);
        layout.format = texture_format(name);
    } else if (code == four_letters("DX10", "").first) {
        read_extended_header(file, layout);
    } else if (data.text().substr(84, 2) == "AS") {  // The block's sides follow, counted on from '0'.
        layout.format = astc_format(file, {(code >> 16 & 0xFF) - '0', (code >> 24) - '0', 1});
    } else if (const std::optional<TextureFormat> format = find_format(legacy_formats, code)) {
        layout.format = format->name == "bc1" && alpha ? texture_format("bc1a") : *format;
    } else {
        refuse_format(file, "FourCC", code);
    }

    const std::uint64_t start = file.position();
    TextureInfo info = packed_container(file, "dds", layout);
    // Only the 24-bit kind leaves out the unused fourth byte.
    if (bits != 24) file.seek(start).skip(layout.gpu_bytes().value);
    return info;
}

}  // namespace

extern const ImageFormat dds_format{.extensions = ".dds ",
                                    .recognises = [](const FileData& data) { return data.text().starts_with("DDS "); },
                                    .read = read};

}  // namespace drawcost
