#include "base/files/path.h"
#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

constexpr std::uint32_t indexed = 1;
constexpr std::uint32_t grey = 3;
constexpr std::uint32_t packed_flag = 8;

/// It has no signature, but its second byte is 0 or 1, unlike that of nearly every other format.
bool recognises(const FileData& data) {
    return (data.bytes.size() < 2 || data.bytes[1] <= std::byte{1}) && extension_of(data.path) == ".tga";
}

bool is_texel_size(std::uint32_t bits) { return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32; }

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const std::uint64_t id_size = file.u8();
    const bool has_palette = file.u8() != 0;
    const std::uint32_t type = file.u8();
    const std::uint64_t palette_start = file.u16();
    const std::uint64_t palette_length = file.u16();
    const std::uint32_t palette_bits = file.u8();
    const std::uint32_t width = file.skip(4).u16();
    const std::uint32_t height = file.u16();
    const std::uint32_t bits = file.u8();
    const std::uint32_t kind = type & ~packed_flag;
    const std::uint32_t color_bits = kind == indexed ? palette_bits : bits;
    if (kind < indexed || kind > grey || !is_texel_size(bits) || !is_texel_size(color_bits) ||
        (kind == indexed && (!has_palette || (bits != 8 && bits != 16))))
        file.fail("is damaged: TGA has no such image type or texel size");

    file.skip(1 + id_size + (has_palette ? palette_length * ((palette_bits + 7) / 8) : 0));
    const std::uint64_t texels = std::uint64_t{width} * height;
    const std::uint64_t texel_size = (bits + 7) / 8;
    const bool is_packed = (type & packed_flag) != 0;
    if (!is_packed) file.skip(texels * texel_size);
    for (std::uint64_t done = 0; is_packed && done < texels;) {
        const std::uint32_t packet = file.u8();
        const std::uint64_t count = (packet & 127) + 1;
        file.skip(packet > 127 ? texel_size : count * texel_size);
        done += count;
    }

    const bool is_grey_with_alpha = kind == grey && bits == 16;
    const TextureFormat format =
        source_format(color_bits > 8 && !is_grey_with_alpha, color_bits == 32 || is_grey_with_alpha, "8");
    const bool has_rare_palette = has_palette && (kind != indexed || palette_start != 0);
    return source_image(file, "tga", {format, width, height},
                        has_rare_palette ? "a TGA whose palette is unused or does not start at 0" : "");
}

}  // namespace

extern const ImageFormat tga_format{.extensions = ".tga ", .recognises = recognises, .read = read};

}  // namespace drawcost::inline importers
