#include <webp/decode.h>

#include "estimator/import/image/image_format.h"

namespace drawcost {
namespace {

const std::uint8_t* bytes_of(const FileData& data) { return reinterpret_cast<const std::uint8_t*>(data.bytes.data()); }

bool recognises(const FileData& data) {
    return data.text().starts_with("RIFF") && (data.bytes.size() < 12 || data.text().substr(8, 4) == "WEBP");
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    file.skip(file.seek(4).u32());
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(bytes_of(data), data.bytes.size(), &features) != VP8_STATUS_OK)
        file.fail("is damaged: its WebP header cannot be read");
    return source_image(file, "webp",
                        {.format = texture_format(features.has_alpha != 0 ? "rgba8" : "rgb8"),
                         .width = static_cast<std::uint32_t>(features.width),
                         .height = static_cast<std::uint32_t>(features.height)});
}

Pixels decode(const FileData& data) {
    const TextureLayout layout = read(data).layout;
    Pixels pixels{layout.width, layout.height,
                  std::vector<std::uint8_t>(std::size_t{layout.width} * layout.height * 4)};
    if (!WebPDecodeRGBAInto(bytes_of(data), data.bytes.size(), pixels.rgba.data(), pixels.rgba.size(),
                            static_cast<int>(layout.width * 4)))
        throw InputError({data.path}, "cannot be decoded: it is damaged, or an animation");
    return pixels;
}

}  // namespace

extern const ImageFormat webp_format{.extensions = ".webp ", .recognises = recognises, .read = read, .decode = decode};

}  // namespace drawcost
