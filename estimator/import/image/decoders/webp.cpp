#include <webp/decode.h>

#include "base/input_error.h"
#include "estimator/import/image/decoders/decoders.h"

namespace drawcost::inline importers {

DecodedImage decode_webp(const FileData& file, const TextureInfo& info) {
    DecodedImage image(info);
    std::vector<std::uint8_t>& rgba = image.pixels().rgba;
    if (!WebPDecodeRGBAInto(reinterpret_cast<const std::uint8_t*>(file.bytes.data()), file.bytes.size(), rgba.data(),
                            rgba.size(), static_cast<int>(info.layout.width * 4)))
        throw InputError({file.path}, "cannot be decoded: it is damaged");
    return image;
}

}  // namespace drawcost::inline importers
