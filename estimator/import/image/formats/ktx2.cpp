// KTX 2, whose formats are Vulkan's or Basis Universal's.

#include <algorithm>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

// clang-format off
constexpr auto vulkan_formats = std::to_array<FormatCode>({
    {1, 1, "rg4"}, {2, 3, "rgba4"}, {4, 5, "rgb565"}, {6, 8, "rgb5a1"}, {9, 15, "r8"}, {16, 22, "rg8"},
    {23, 36, "rgb8"}, {37, 57, "rgba8"}, {58, 69, "rgb10a2"}, {70, 75, "r16"}, {76, 76, "r16f"}, {77, 82, "rg16"},
    {83, 83, "rg16f"}, {84, 89, "rgb16"}, {90, 90, "rgb16f"}, {91, 96, "rgba16"}, {97, 97, "rgba16f"},
    {98, 99, "r32"}, {100, 100, "r32f"}, {101, 102, "rg32"}, {103, 103, "rg32f"}, {104, 105, "rgb32"},
    {106, 106, "rgb32f"}, {107, 108, "rgba32"}, {109, 109, "rgba32f"}, {122, 122, "rg11b10f"}, {123, 123, "rgb9e5"},
    {124, 124, "d16"}, {125, 125, "d24s8"}, {126, 126, "d32f"}, {127, 127, "r8"}, {128, 129, "d24s8"},
    {130, 130, "d32fs8"}, {131, 132, "bc1"}, {133, 134, "bc1a"}, {135, 136, "bc2"}, {137, 138, "bc3"},
    {139, 140, "bc4"}, {141, 142, "bc5"}, {143, 144, "bc6h"}, {145, 146, "bc7"}, {147, 148, "etc2-rgb"},
    {149, 150, "etc2-rgba1"}, {151, 152, "etc2-rgba"}, {153, 154, "eac-r11"}, {155, 156, "eac-rg11"},
    {1000054000, 1000054000, "pvrtc-2bpp"}, {1000054001, 1000054001, "pvrtc-4bpp"},
    {1000054002, 1000054002, "pvrtc2-2bpp"}, {1000054003, 1000054003, "pvrtc2-4bpp"},
    {1000054004, 1000054004, "pvrtc-2bpp"}, {1000054005, 1000054005, "pvrtc-4bpp"},
    {1000054006, 1000054006, "pvrtc2-2bpp"}, {1000054007, 1000054007, "pvrtc2-4bpp"},
    {1000340000, 1000340001, "rgba4"}, {1000470000, 1000470000, "rgb5a1"}, {1000470001, 1000470001, "a8"}});
// clang-format on

std::optional<TextureFormat> vulkan_format(std::uint32_t code) {
    if (const std::uint32_t step = code - 157; step < 28) return astc_format(step / 2);
    if (const std::uint32_t step = code - 1000066000; step < 14) return astc_format(step, true);
    if (const std::uint32_t step = code - 1000288000; step < 30) return astc_format(14 + step / 3);
    return find_format(vulkan_formats, code);
}

/// A Basis texture has no Vulkan format: its data format descriptor says what it is.
void read_descriptor(ByteReader descriptor, TextureInfo& info) {
    const std::uint32_t block_size = descriptor.skip(10).u16();
    const std::uint32_t color_model = descriptor.u8();
    const std::array block{descriptor.skip(3).u8() + 1, descriptor.u8() + 1, 1U};
    const std::uint32_t first_channel = descriptor.skip(13).u8() & 15;
    std::string_view name;
    if (color_model == 163) {
        const bool two_slices = block_size > 40;
        name = two_slices ? "basis-etc1s-alpha" : "basis-etc1s";
        info.has_alpha = two_slices && (descriptor.skip(15).u8() & 15) == 15;
    } else if (color_model == 166) {
        name = "basis-uastc";
        info.has_alpha = first_channel == 3;
    } else if (color_model == 167 || color_model == 168) {
        name = color_model == 167 ? "basis-uastc-hdr" : "astc-6x6-hdr";
    } else if (color_model == 169) {  // XUASTC, which unpacks to ASTC.
        name = astc_format(descriptor, block).name;
        info.has_alpha = first_channel == 3;
    } else {
        refuse_format(descriptor, "colour model", color_model);
    }
    info.layout.format = texture_format(name);
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const std::uint32_t code = file.seek(12).u32();
    file.skip(4);
    const auto count = [&file] { return std::max(file.u32(), 1U); };
    TextureInfo info{
        .container = "ktx2",
        .layout = {.width = file.u32(), .height = count(), .depth = count(), .layers = count(), .faces = count()}};
    const std::uint32_t levels = file.u32();
    info.generates_mips = levels == 0;
    info.layout.levels = std::max(levels, 1U);
    constexpr std::array schemes{"", "basis-lz", "zstd", "zlib", "other"};
    const std::size_t scheme = std::min<std::size_t>(file.u32(), schemes.size() - 1);
    info.supercompression = schemes[scheme];

    if (code == 0) {
        read_descriptor(ByteReader(data).seek(file.u32()), info);
    } else if (const std::optional<TextureFormat> format = vulkan_format(code)) {
        info.layout.format = *format;
        info.has_alpha = format->alpha;
    } else {
        refuse_format(file, "vkFormat", code);
    }
    check_layout(file, info.layout);

    file.seek(80);
    for (std::uint32_t level = 0; level < info.layout.levels; ++level) {
        const std::uint64_t offset = file.u64();
        const std::uint64_t stored = file.u64();
        const std::uint64_t unpacked = file.u64();
        ByteReader(data).seek(offset).skip(stored);
        // Basis' own schemes do not record a size after unpacking.
        const std::uint64_t held = scheme == 0 ? stored : unpacked;
        if ((scheme == 0 || held != 0) && held < as_stored(info.layout).level_bytes(level).value)
            file.fail("is damaged: level " + std::to_string(level) + " is smaller than its size and format need");
    }
    return info;
}

}  // namespace

extern const ImageFormat ktx2_format{
    .extensions = ".ktx2 ",
    .recognises = [](const FileData& data) { return data.text().starts_with("\xABKTX 2"); },
    .read = read};

}  // namespace drawcost::inline importers
