#include <algorithm>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

constexpr std::uint32_t progressive_frame = 0xC2;
constexpr std::uint32_t start_of_scan = 0xDA;

/// Among the markers of frames lie those of Huffman tables, of extensions and of arithmetic conditioning.
bool starts_frame(std::uint32_t marker) {
    constexpr std::uint32_t hierarchy = 0xDE;
    constexpr std::uint32_t jpeg_ls_frame = 0xF7;
    if (marker == hierarchy || marker == jpeg_ls_frame) return true;
    return marker >= 0xC0 && marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    file.big_endian = true;
    file.seek(2);
    std::optional<ByteReader> frame;
    std::uint32_t process = 0;
    // A thumbnail has its own end marker, so pass over the segments that may hold one.
    for (std::uint32_t marker = 0; marker != start_of_scan;) {
        file.take_until('\xFF');
        for (marker = 0xFF; marker == 0xFF;) marker = file.u8();
        if (starts_frame(marker) && !frame) {
            frame = file;
            process = marker;
        }
        if (marker >= 0xC0 && (marker < 0xD0 || marker > 0xD9)) file.skip(std::max(file.u16(), 2U) - 2);
    }
    if (file.rest().rfind("\xFF\xD9") == std::string_view::npos) file.fail("is cut off: it has no end marker");
    if (!frame) file.fail("is damaged: it has no frame header");

    const std::uint32_t bits = frame->skip(2).u8();
    std::uint32_t height = frame->u16();
    const std::uint32_t width = frame->u16();
    const std::uint32_t components = frame->u8();
    if (components == 0 || bits < 2 || bits > 16) file.fail("is damaged: its frame header is not JPEG's");
    std::string undecoded;
    if (height == 0) {  // A scanner gives the number of lines after the first scan.
        const std::size_t lines = file.rest().find("\xFF\xDC");
        if (lines != std::string_view::npos) height = ByteReader(file).skip(lines + 4).u16();
        undecoded = "a JPEG that gives its height last";
    }
    if (components == 2 || components > 4) undecoded = "a JPEG of " + std::to_string(components) + " components";
    if (bits != 8) undecoded = "a JPEG of " + std::to_string(bits) + " bits";
    if (process > progressive_frame) undecoded = "an arithmetic, lossless or hierarchical JPEG";

    const TextureFormat format = source_format(components > 1, false, bits > 8 ? "16" : "8");
    TextureInfo info = source_image(file, "jpeg", {format, width, height}, undecoded);
    // With Huffman codes, a block of 8x8 takes a bit at least.
    if (process <= progressive_frame && std::uint64_t{width} * height > file.left() * 8 * 64) file.cut_off();
    return info;
}

}  // namespace

extern const ImageFormat jpeg_format{
    .extensions = ".jpg .jpeg .jfif .jpe ",
    .recognises = [](const FileData& data) { return data.text().starts_with("\xFF\xD8"); },
    .read = read};

}  // namespace drawcost::inline importers
