// PNG, JPEG, BMP, PSD, Radiance HDR and TGA. stb_image reads their sizes and pixels, but accepts a cut-off file and
// misses a PNG's colour key, so each format also has a walk over its structure that decodes nothing.

#include <stb/stb_image.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <memory>

#include "estimator/import/image/image_format.h"
#include "estimator/platform/find_files.h"

namespace drawcost {
namespace {

/// What a walk knows better than stb_image.
struct Findings {
    std::optional<bool> alpha;
    std::string_view depth = "8";
    /// That its compressed bytes could hold, at the best ratio that the format has.
    std::uint64_t most_texels = std::numeric_limits<std::uint64_t>::max();
};

Findings walk_png(ByteReader& file) {
    file.big_endian = true;
    file.seek(8);
    Findings findings;
    std::uint64_t packed = 0;
    std::uint64_t bits = 1;
    while (true) {
        const std::uint32_t size = file.u32();
        const std::string_view type = file.take(4);
        const std::string_view body = file.take(size);
        file.skip(4);
        if (type == "IHDR" && size > 8) bits = std::max<std::uint8_t>(body[8], 1);
        if (type == "tRNS") findings.alpha = true;
        if (type == "IDAT") packed += size;
        if (type == "IEND") break;
    }
    if (packed == 0) file.fail("is damaged: it holds no pixels");
    if (bits == 16) findings.depth = "16";
    constexpr std::uint64_t best_deflate_ratio = 1032;
    findings.most_texels = packed * best_deflate_ratio * 8 / bits;
    return findings;
}

Findings walk_jpeg(ByteReader& file) {
    constexpr std::uint32_t start_of_scan = 0xDA;
    file.big_endian = true;
    file.seek(2);
    // A thumbnail has its own end marker, so pass over the segments that may hold one.
    for (std::uint32_t marker = 0; marker != start_of_scan;) {
        file.take_until('\xFF');
        for (marker = 0xFF; marker == 0xFF;) marker = file.u8();
        if (marker >= 0xC0 && (marker < 0xD0 || marker > 0xD9)) file.skip(std::max(file.u16(), 2U) - 2);
    }
    if (file.rest().rfind("\xFF\xD9") == std::string_view::npos) file.fail("is cut off: it has no end marker");
    return {.alpha = false, .most_texels = file.left() * 8 * 64};  // A block of 8x8 takes a bit at least.
}

Findings walk_bmp(ByteReader& file) {
    const std::uint32_t start = file.seek(10).u32();
    const bool is_old = file.u32() == 12;
    const std::uint64_t width = is_old ? file.u16() : file.u32();
    const std::int64_t height = is_old ? file.u16() : std::int64_t{static_cast<std::int32_t>(file.u32())};
    const std::uint64_t row = (width * file.skip(2).u16() + 31) / 32 * 4;
    if (const std::uint32_t compression = is_old ? 0 : file.u32(); compression != 0 && compression != 3)
        file.fail("is a compressed BMP, which drawcost cannot read; save it without compression");
    if (row > 0 && file.seek(start).left() / row < static_cast<std::uint64_t>(std::abs(height))) file.cut_off();
    return {};
}

Findings walk_psd(ByteReader& file) {
    file.big_endian = true;
    const std::uint64_t channels = file.seek(12).u16();
    const std::uint64_t rows = channels * file.u32();
    const std::uint64_t width = file.u32();
    const std::uint32_t bits = file.u16();
    if (file.u16() != 3 || (bits != 8 && bits != 16))
        file.fail("is a PSD that is not 8-bit or 16-bit RGB, which drawcost cannot read");
    for (int section = 0; section < 3; ++section) file.skip(file.u32());
    if (file.u16() == 0) {
        if (rows > 0 && file.left() / rows < width * bits / 8) file.cut_off();
    } else {
        std::uint64_t packed = 0;
        for (std::uint64_t row = 0; row < rows; ++row) packed += file.u16();
        file.skip(packed);
    }
    return {.alpha = channels > 3, .depth = bits == 16 ? "16" : "8"};
}

Findings walk_hdr(ByteReader& file) {
    while (!file.take_until('\n').empty()) {
    }
    const std::string size(file.take_until('\n'));  // "-Y height +X width"
    if (!size.starts_with("-Y ") || size.find("+X ") == std::string::npos)
        file.fail("is an HDR image whose rows do not run from the top down, which drawcost cannot read");
    const std::uint64_t height = std::strtoul(&size[3], nullptr, 10);
    const std::uint64_t width = std::strtoul(&size[size.find("+X ") + 3], nullptr, 10) & 0xFFFF'FFFF;
    for (std::uint64_t row = 0; row < height && width > 0; ++row) {
        if (width < 8 || width > 0x7FFF || !file.rest().starts_with("\2\2")) {
            file.skip(width * 4);
            continue;
        }
        file.skip(4);
        for (std::uint64_t values = 0; values < width * 4;) {
            const std::uint32_t count = file.u8();
            file.skip(count > 128 ? 1 : count);
            values += count > 128 ? count - 128 : count;
        }
    }
    return {.depth = "16f"};
}

Findings walk_tga(ByteReader& file) {
    const std::uint64_t id_size = file.u8();
    const bool has_palette = file.u8() != 0;
    const bool is_packed = file.u8() > 8;
    const std::uint64_t colors = file.skip(2).u16();
    const std::uint64_t palette_size = colors * ((file.u8() + 7) / 8);
    const std::uint64_t width = file.skip(4).u16();
    const std::uint64_t texels = width * file.u16();
    const std::uint64_t texel_size = (file.u8() + 7) / 8;
    file.skip(1 + id_size + (has_palette ? palette_size : 0));
    if (!is_packed) file.skip(texels * texel_size);
    for (std::uint64_t done = 0; is_packed && done < texels;) {
        const std::uint32_t packet = file.u8();
        const std::uint64_t count = (packet & 127) + 1;
        file.skip(packet > 127 ? texel_size : count * texel_size);
        done += count;
    }
    return {};
}

struct Kind {
    std::string_view name;
    std::string_view signature;
    Findings (*walk)(ByteReader&);
};

constexpr std::array signed_kinds{Kind{"png", "\x89PNG", walk_png}, Kind{"jpeg", "\xFF\xD8", walk_jpeg},
                                  Kind{"bmp", "BM", walk_bmp}, Kind{"psd", "8BPS", walk_psd},
                                  Kind{"hdr", "#?R", walk_hdr}};
constexpr Kind tga{"tga", "", walk_tga};

const Kind* kind_of(const FileData& data) {
    for (const Kind& kind : signed_kinds)
        if (data.text().starts_with(kind.signature)) return &kind;
    const bool may_be_tga = data.bytes.size() < 2 || data.bytes[1] <= std::byte{1};
    return may_be_tga && extension_of(data.path) == ".tga" ? &tga : nullptr;
}

const stbi_uc* bytes_of(const FileData& data) { return reinterpret_cast<const stbi_uc*>(data.bytes.data()); }

int size_of(const FileData& data) {
    return static_cast<int>(std::min<std::size_t>(data.bytes.size(), std::numeric_limits<int>::max()));
}

TextureInfo read(const FileData& data) {
    const Kind& kind = *kind_of(data);
    ByteReader file(data);
    const Findings findings = kind.walk(file);
    int width = 0;
    int height = 0;
    int channels = 0;
    if (stbi_info_from_memory(bytes_of(data), size_of(data), &width, &height, &channels) == 0)
        file.fail("is damaged, too large, or a kind of " + std::string(kind.name) + " that drawcost cannot read");

    const bool alpha = findings.alpha.value_or(channels % 2 == 0);
    std::string name = alpha ? "rgba" : "rgb";
    if (channels < 3) name = alpha ? "la" : "r";
    // A BMP's height is negative when its rows run from the top down.
    TextureInfo info = source_image(file, std::string(kind.name),
                                    {.format = texture_format(name.append(findings.depth)),
                                     .width = static_cast<std::uint32_t>(width),
                                     .height = static_cast<std::uint32_t>(std::abs(std::int64_t{height}))});
    if (std::uint64_t{info.layout.width} * info.layout.height > findings.most_texels) file.cut_off();
    return info;
}

Pixels decode(const FileData& data) {
    int width = 0;
    int height = 0;
    int channels = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> rgba(
        stbi_load_from_memory(bytes_of(data), size_of(data), &width, &height, &channels, 4), stbi_image_free);
    if (!rgba) throw InputError({data.path}, std::string("cannot be decoded: ") + stbi_failure_reason());
    Pixels pixels{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    pixels.rgba.assign(rgba.get(), rgba.get() + std::size_t{pixels.width} * pixels.height * 4);
    return pixels;
}

}  // namespace

extern const ImageFormat stb_format{.extensions = ".png .jpg .jpeg .bmp .psd .hdr .tga ",
                                    .recognises = [](const FileData& data) { return kind_of(data) != nullptr; },
                                    .read = read,
                                    .decode = decode};

}  // namespace drawcost
