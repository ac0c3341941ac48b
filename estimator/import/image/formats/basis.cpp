// Basis Universal's own container, which came before it had a place in KTX 2.

#include <algorithm>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const std::uint64_t header_size = file.seek(4).u16();
    file.seek(header_size + file.skip(2).u32());
    const std::uint32_t slices = file.seek(14).u24();
    const std::uint32_t images = file.u24();
    const std::uint32_t codec = file.u8();
    const bool alpha = (file.u16() & 0x4) != 0;
    const std::uint32_t shape = file.u8();

    constexpr std::array names{"basis-etc1s", "basis-uastc", "basis-uastc-hdr", "astc-6x6-hdr", "astc-6x6-hdr"};
    if (codec >= names.size()) refuse_format(file, "Basis format", codec);
    TextureLayout layout{texture_format(codec == 0 && alpha ? "basis-etc1s-alpha" : names[codec])};
    layout.faces = shape == 2 ? 6 : 1;
    layout.layers = std::max(images / layout.faces, 1U);

    file.seek(file.seek(65).u32());
    for (std::uint32_t slice = 0; slice < slices; ++slice) {
        layout.levels = std::max(layout.levels, file.skip(3).u8() + 1);
        layout.width = std::max(layout.width, file.skip(1).u16());
        layout.height = std::max(layout.height, file.u16());
        file.skip(14);
    }
    check_layout(file, layout);
    return {
        .container = "basis", .layout = layout, .has_alpha = alpha, .supercompression = codec == 0 ? "basis-lz" : ""};
}

}  // namespace

extern const ImageFormat basis_format{.extensions = ".basis ",
                                      .recognises = [](const FileData& data) { return data.text().starts_with("sB"); },
                                      .read = read};

}  // namespace drawcost::inline importers
