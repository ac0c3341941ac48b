#include "tools/report/output/png.h"

#include <zlib.h>

#include <new>

namespace drawcost::inline writers {
namespace {

using namespace std::string_literals;

std::string big_endian(std::size_t number) {
    std::string bytes;
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
    return bytes;
}

const Bytef* bytes_of(const std::string& text) { return reinterpret_cast<const Bytef*>(text.data()); }

std::string chunk(const char* type, const std::string& data) {
    const std::string body = type + data;
    return big_endian(data.size()) + body + big_endian(crc32_z(0, bytes_of(body), body.size()));
}

std::string deflated(const std::string& data) {
    constexpr int quick_level = 3;
    uLongf size = compressBound(data.size());
    std::string packed(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, bytes_of(data), data.size(), quick_level) != Z_OK)
        throw std::bad_alloc();
    packed.resize(size);
    return packed;
}

}  // namespace

std::string png_of(const Pixels& pixels) {
    const std::size_t row_size = std::size_t{pixels.width} * 4;
    std::string rows;
    rows.reserve((row_size + 1) * pixels.height);
    for (std::size_t row = 0; row < pixels.height; ++row) {
        rows += '\0';  // No filter.
        rows.append(reinterpret_cast<const char*>(pixels.rgba.data()) + row * row_size, row_size);
    }
    const std::string rgba_of_8_bits = "\x08\x06\0\0\0"s;
    return "\x89PNG\r\n\x1A\n" + chunk("IHDR", big_endian(pixels.width) + big_endian(pixels.height) + rgba_of_8_bits) +
           chunk("sRGB", "\0"s) + chunk("IDAT", deflated(rows)) + chunk("IEND", "");
}

}  // namespace drawcost::inline writers
