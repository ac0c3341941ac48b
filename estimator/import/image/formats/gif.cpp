// Of an animation, the first frame is the texture.

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

constexpr std::uint32_t extension_block = 0x21;
constexpr std::uint32_t image_block = 0x2C;
constexpr std::uint32_t trailer = 0x3B;
constexpr std::uint32_t graphic_control = 0xF9;

void skip_palette(ByteReader& file, std::uint32_t flags) {
    if ((flags & 0x80) != 0) file.skip(std::uint64_t{6} << (flags & 7));
}

void skip_sub_blocks(ByteReader& file) {
    for (std::uint32_t size = file.u8(); size != 0; size = file.u8()) file.skip(size);
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const std::uint32_t width = file.seek(6).u16();
    const std::uint32_t height = file.u16();
    const std::uint32_t flags = file.u8();
    skip_palette(file.skip(2), flags);

    bool alpha = false;
    bool fills_canvas = false;
    std::uint64_t frames = 0;
    for (std::uint32_t block = file.u8(); block != trailer; block = file.u8()) {
        if (block == extension_block) {
            if (file.u8() == graphic_control && frames == 0) alpha = (ByteReader(file).skip(1).u8() & 1) != 0;
        } else if (block == image_block) {
            const std::array place{file.u16(), file.u16(), file.u16(), file.u16()};
            if (frames++ == 0) fills_canvas = place == std::array{0U, 0U, width, height};
            skip_palette(file, file.u8());
            file.skip(1);
        } else if (block == 0) {
            continue;  // Some writers end a block twice.
        } else {
            file.fail("is damaged: it has a block that GIF does not");
        }
        skip_sub_blocks(file);
    }
    if (frames == 0) file.fail("is damaged: it holds no pixels");
    // One frame may be blank where the next is not.
    std::string undecoded = frames > 1 ? "an animated GIF" : "";
    if (!fills_canvas) undecoded = "a GIF whose first frame is not the size of its canvas";
    return source_image(file, "gif", {source_format(true, alpha || !fills_canvas, "8"), width, height}, undecoded);
}

}  // namespace

extern const ImageFormat gif_format{.extensions = ".gif ",
                                    .recognises = [](const FileData& data) { return data.text().starts_with("GIF8"); },
                                    .read = read};

}  // namespace drawcost::inline importers
