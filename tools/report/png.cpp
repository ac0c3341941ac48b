#include "tools/report/png.h"

#include <stb/stb_image_write.h>

#include <new>

namespace drawcost {

std::string png_of(const Pixels& pixels) {
    std::string file;
    const auto append = [](void* to, void* bytes, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
    };
    if (stbi_write_png_to_func(append, &file, static_cast<int>(pixels.width), static_cast<int>(pixels.height), 4,
                               pixels.rgba.data(), 0) == 0)
        throw std::bad_alloc();
    return file;
}

}  // namespace drawcost
