#include "tools/report/png.h"

#include <png.h>

#include <new>

namespace drawcost {

std::string png_of(const Pixels& pixels) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = pixels.width,
                    .height = pixels.height,
                    .format = PNG_FORMAT_RGBA,
                    .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string file(size, '\0');
    if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.rgba.data(), 0, nullptr) == 0)
        throw std::bad_alloc();
    file.resize(size);
    file.shrink_to_fit();
    return file;
}

}  // namespace drawcost
