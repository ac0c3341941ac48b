// OpenEXR. The header and the table of chunks are walked here, since tinyexr refuses even to measure an image whose
// compression it lacks. Of a file in several parts, the first is the texture.

#include <tinyexr.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "estimator/import/image/image_format.h"

namespace drawcost {
namespace {

constexpr std::uint32_t tiled_flag = 0x200;
constexpr std::uint32_t deep_flag = 0x800;
constexpr std::uint32_t multipart_flag = 0x1000;

struct Header {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::size_t colors = 0;
    bool alpha = false;
    bool wide = false;
};

void read_channels(ByteReader list, Header& header) {
    for (std::string_view name = list.take_until('\0'); !name.empty(); name = list.take_until('\0')) {
        if (name == "A" || name.ends_with(".A"))
            header.alpha = true;
        else
            ++header.colors;
        if (list.u32() != 1) header.wide = true;  // 1 is half.
        list.skip(12);
    }
}

void read_window(ByteReader box, Header& header) {
    const std::uint32_t left = box.u32();
    const std::uint32_t top = box.u32();
    header.width = box.u32() - left + 1;
    header.height = box.u32() - top + 1;
}

Header read_header(ByteReader& file) {
    Header header;
    for (std::string_view name = file.take_until('\0'); !name.empty(); name = file.take_until('\0')) {
        file.take_until('\0');
        const std::uint32_t size = file.u32();
        if (name == "channels") read_channels(file, header);
        if (name == "dataWindow") read_window(file, header);
        file.skip(size);
    }
    return header;
}

/// The table of offsets ends where the first chunk starts.
void check_chunks(ByteReader& file, std::uint32_t flags) {
    std::uint64_t first = file.position() + 8;
    std::uint64_t last = 0;
    for (bool any = false; file.position() < first; any = true) {
        const std::uint64_t offset = file.u64();
        if (offset < file.position()) file.fail("is cut off: its table of chunks was never completed");
        first = any ? std::min(first, offset) : offset;
        last = std::max(last, offset);
    }
    file.seek(last);
    if ((flags & multipart_flag) != 0) return;  // The chunk's own header depends on its part.
    file.skip((flags & tiled_flag) != 0 ? 16 : 4);
    file.skip(file.u32());
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const std::uint32_t flags = file.seek(4).u32();
    if ((flags & deep_flag) != 0) file.fail("is a deep EXR, which is not a texture");
    const Header header = read_header(file);
    if ((flags & multipart_flag) != 0) {
        while (!file.rest().starts_with('\0')) read_header(file);
        file.skip(1);
    }
    check_chunks(file, flags);
    const std::size_t channels = header.alpha ? 4 : std::clamp<std::size_t>(header.colors, 1, 3);
    return source_image(file, "exr",
                        {*plain_format(channels, header.wide ? "32f" : "16f"), header.width, header.height});
}

Pixels decode(const FileData& data) {
    float* values = nullptr;
    int width = 0;
    int height = 0;
    const char* error = nullptr;
    if (LoadEXRFromMemory(&values, &width, &height, reinterpret_cast<const unsigned char*>(data.bytes.data()),
                          data.bytes.size(), &error) != TINYEXR_SUCCESS) {
        const std::unique_ptr<const char, void (*)(const char*)> reason(error, FreeEXRErrorMessage);
        throw InputError({data.path}, std::string("cannot be decoded: ") + (error ? error : "it is damaged"));
    }
    const std::unique_ptr<float, void (*)(void*)> owner(values, std::free);
    Pixels pixels{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    pixels.rgba.resize(std::size_t{pixels.width} * pixels.height * 4);
    const bool has_alpha = read(data).has_alpha;
    for (std::size_t index = 0; index < pixels.rgba.size(); ++index) {
        float value = std::fmin(std::fmax(values[index], 0.0F), 1e6F);
        if (index % 4 != 3)
            value = std::sqrt(value / (1 + value));  // Keeps bright colours apart.
        else
            value = has_alpha ? std::fmin(value, 1.0F) : 1;
        pixels.rgba[index] = static_cast<std::uint8_t>(std::lround(value * 255));
    }
    return pixels;
}

}  // namespace

extern const ImageFormat exr_format{
    .extensions = ".exr ",
    .recognises = [](const FileData& data) { return data.text().starts_with("\x76\x2F\x31\x01"); },
    .read = read,
    .decode = decode};

}  // namespace drawcost
