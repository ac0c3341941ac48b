#include <bit>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    file.big_endian = true;
    file.seek(8);
    std::optional<ByteReader> header;
    bool has_color_key = false;
    std::uint64_t packed = 0;
    for (std::string_view type; type != "IEND";) {
        const std::uint32_t size = file.u32();
        type = file.take(4);
        if (type == "IHDR" && size == 13 && !header) header = file;
        if (type == "tRNS") has_color_key = true;
        if (type == "IDAT") packed += size;
        file.skip(size).skip(4);
    }
    if (!header) file.fail("is damaged: it has no IHDR chunk");
    if (packed == 0) file.fail("is damaged: it holds no pixels");

    const std::uint32_t width = header->u32();
    const std::uint32_t height = header->u32();
    const std::uint32_t bits = header->u8();
    const std::uint32_t color_type = header->u8();
    if (!std::has_single_bit(bits) || bits > 16 || color_type > 6 || color_type == 1 || color_type == 5)
        file.fail("is damaged: PNG has no such colour type or bit depth");
    const TextureFormat format =
        source_format((color_type & 2) != 0, has_color_key || (color_type & 4) != 0, bits == 16 ? "16" : "8");
    TextureInfo info = source_image(file, "png", {format, width, height});
    constexpr std::uint64_t best_deflate_ratio = 1032;
    if (std::uint64_t{width} * height > packed * best_deflate_ratio * 8 / bits) file.cut_off();
    return info;
}

}  // namespace

extern const ImageFormat png_format{
    .extensions = ".png ",
    .recognises = [](const FileData& data) { return data.text().starts_with("\x89PNG"); },
    .read = read};

}  // namespace drawcost::inline importers
