#include <webp/decode.h>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

bool recognises(const FileData& data) {
    return data.text().starts_with("RIFF") && (data.bytes.size() < 12 || data.text().substr(8, 4) == "WEBP");
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    file.skip(file.seek(4).u32());
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(reinterpret_cast<const std::uint8_t*>(data.bytes.data()), data.bytes.size(), &features) !=
        VP8_STATUS_OK)
        file.fail("is damaged: its WebP header cannot be read");
    return source_image(file, "webp",
                        {.format = texture_format(features.has_alpha != 0 ? "rgba8" : "rgb8"),
                         .width = static_cast<std::uint32_t>(features.width),
                         .height = static_cast<std::uint32_t>(features.height)},
                        features.has_animation != 0 ? "an animated WebP" : "");
}

}  // namespace

extern const ImageFormat webp_format{.extensions = ".webp ", .recognises = recognises, .read = read};

}  // namespace drawcost::inline importers
