// The single image that Arm's encoder writes.

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const std::array block{file.seek(4).u8(), file.u8(), file.u8()};

    return packed_container(file, "astc", {astc_format(file, block), file.u24(), file.u24(), file.u24()});
}

}  // namespace

extern const ImageFormat astc_file_format{
    .extensions = ".astc ",
    .recognises = [](const FileData& data) { return data.text().starts_with("\x13\xAB\xA1\x5C"); },
    .read = read};

}  // namespace drawcost::inline importers
