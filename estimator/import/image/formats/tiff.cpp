// TIFF and BigTIFF. Of a file with several pages, the first is the texture.

#include <algorithm>
#include <map>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

enum class Tag : std::uint16_t {
    width = 256,
    height = 257,
    bits_per_sample = 258,
    compression = 259,
    photometric = 262,
    strip_offsets = 273,
    samples_per_pixel = 277,
    strip_byte_counts = 279,
    tile_offsets = 324,
    tile_byte_counts = 325,
    sample_format = 339,
};

enum class Photometric : std::uint16_t {
    white_is_zero = 0,
    black_is_zero = 1,
    rgb = 2,
    palette = 3,
    cmyk = 5,
    ycbcr = 6,
    log_luminance = 32844,
    log_luv = 32845,
};

constexpr std::uint32_t uncompressed = 1;
constexpr std::uint32_t old_jpeg = 6;
constexpr std::uint32_t unsigned_samples = 1;
constexpr std::uint32_t float_samples = 3;

/// The whole numbers of one tag.
struct Field {
    ByteReader values;
    std::size_t value_size = 0;
    std::uint64_t count = 0;

    std::uint64_t next() { return values.number(value_size); }
};

class Directory {
public:
    explicit Directory(ByteReader file) {
        file.big_endian = file.take(2) == "MM";
        const bool is_big = file.u16() == 43;
        const std::size_t offset_size = is_big ? 8 : 4;
        const std::uint64_t start = file.seek(offset_size).number(offset_size);
        if (start < 2 * offset_size) file.fail("is cut off: its directory was never written");
        for (std::uint64_t entries = file.seek(start).number(is_big ? 8 : 2); entries > 0; --entries) {
            const std::uint32_t tag = file.u16();
            const std::size_t value_size = size_of_type(file.u16());
            const std::uint64_t count = file.number(offset_size);
            Field field{file, value_size, count};
            const std::uint64_t offset = file.number(offset_size);
            if (value_size == 0 || count == 0 || tag > static_cast<std::uint32_t>(Tag::sample_format)) continue;
            if (count > offset_size / value_size && field.values.seek(offset).left() / value_size < count)
                file.cut_off();
            fields_.emplace(static_cast<Tag>(tag), field);
        }
        file.skip(offset_size);
    }

    [[nodiscard]] std::optional<Field> find(Tag tag) const {
        const auto found = fields_.find(tag);
        return found == fields_.end() ? std::nullopt : std::optional(found->second);
    }
    [[nodiscard]] std::uint32_t first(Tag tag, std::uint32_t otherwise) const {
        std::optional<Field> field = find(tag);
        return field ? static_cast<std::uint32_t>(std::min<std::uint64_t>(field->next(), 0xFFFF'FFFF)) : otherwise;
    }

private:
    /// Zero for text, fractions and floats, which no tag that we read has.
    static std::size_t size_of_type(std::uint32_t type) {
        constexpr std::array<std::uint8_t, 18> sizes{0, 1, 0, 2, 4, 0, 1, 0, 2, 4, 0, 0, 0, 0, 0, 0, 8, 8};
        return type < sizes.size() ? sizes[type] : 0;
    }

    std::map<Tag, Field> fields_;
};

struct Samples {
    std::uint32_t count = 1;
    std::uint32_t bits = 1;
    std::uint32_t format = unsigned_samples;
    std::uint32_t compression = uncompressed;
    Photometric photometric = Photometric::rgb;

    [[nodiscard]] bool is_grey() const { return photometric <= Photometric::black_is_zero; }
    [[nodiscard]] std::uint32_t colors() const {
        if (is_grey() || photometric == Photometric::palette || count < 3) return 1;
        return photometric == Photometric::cmyk ? 4 : 3;
    }
    /// Photoshop writes an alpha channel as an extra sample of no stated meaning, and engines take that as alpha.
    [[nodiscard]] bool has_alpha() const { return count > colors(); }
    [[nodiscard]] std::string_view depth() const {
        if (photometric == Photometric::log_luminance || photometric == Photometric::log_luv) return "16f";
        if (format == float_samples) return bits <= 16 ? "16f" : "32f";
        if (bits <= 8 || photometric == Photometric::palette) return "8";
        return bits <= 16 ? "16" : "32";
    }
};

std::string undecoded_kind(const Samples& samples) {
    // None, three kinds of fax, LZW, JPEG, Deflate under two numbers, PackBits, LZMA and Zstandard.
    constexpr std::array decoded{1U, 2U, 3U, 4U, 5U, 7U, 8U, 32946U, 32773U, 34925U, 50000U};
    if (std::ranges::count(decoded, samples.compression) == 0)
        return "a TIFF with compression " + std::to_string(samples.compression);
    const bool is_unsigned = samples.format == unsigned_samples;
    const bool is_plain = samples.is_grey() || (samples.photometric == Photometric::rgb && samples.count >= 3);
    const bool is_wide = samples.bits == 16 || samples.bits == 32;
    if (is_plain && samples.count <= 8 &&
        (is_wide ? is_unsigned || samples.format == float_samples : samples.bits == 8 && is_unsigned))
        return "";
    const bool is_indexed = samples.is_grey() || samples.photometric == Photometric::palette;
    if (is_unsigned && is_indexed && samples.count == 1 && 8 % samples.bits == 0) return "";
    const bool is_converted = samples.photometric == Photometric::cmyk ||
                              (samples.photometric == Photometric::ycbcr && samples.compression == 7);
    if (is_unsigned && is_converted && samples.bits == 8 && samples.count >= 3 && samples.count == samples.colors())
        return "";
    return "a TIFF with a rare colour space or sample size";
}

/// Every strip or tile must lie within the file.
void check_blocks(ByteReader& file, const Directory& directory, const Samples& samples, const TextureLayout& layout) {
    const bool is_tiled = directory.find(Tag::tile_offsets).has_value();
    std::optional<Field> offsets = directory.find(is_tiled ? Tag::tile_offsets : Tag::strip_offsets);
    std::optional<Field> sizes = directory.find(is_tiled ? Tag::tile_byte_counts : Tag::strip_byte_counts);
    if (samples.compression == old_jpeg) return;  // Its writers left these tags out, or filled them with anything.
    if (!offsets) file.fail("is damaged: it holds no pixels");
    for (std::uint64_t block = 0; block < offsets->count; ++block)
        file.seek(offsets->next()).skip(sizes && block < sizes->count ? sizes->next() : 1);
    const std::uint64_t bits = std::uint64_t{layout.width} * layout.height * samples.count * samples.bits;
    if (samples.compression == uncompressed && samples.photometric != Photometric::ycbcr) file.seek(0).skip(bits / 8);
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const Directory directory(file);
    const std::uint32_t count = directory.first(Tag::samples_per_pixel, 1);
    const Samples samples{count, directory.first(Tag::bits_per_sample, 1),
                          directory.first(Tag::sample_format, unsigned_samples),
                          directory.first(Tag::compression, uncompressed),
                          static_cast<Photometric>(directory.first(Tag::photometric, count < 3 ? 1 : 2) & 0xFFFF)};
    if (count == 0 || count > 0xFFFF || samples.bits == 0 || samples.bits > 128)
        file.fail("is damaged: TIFF has no such count or size of samples");
    const bool is_color = samples.colors() > 1 || samples.photometric == Photometric::palette;
    const TextureLayout layout{source_format(is_color, samples.has_alpha(), samples.depth()),
                               directory.first(Tag::width, 0), directory.first(Tag::height, 0)};
    const bool states_colors = directory.find(Tag::photometric).has_value();
    TextureInfo info =
        source_image(file, "tiff", layout, states_colors ? undecoded_kind(samples) : "a TIFF with no colour space");
    check_blocks(file, directory, samples, layout);
    return info;
}

bool recognises(const FileData& data) {
    using namespace std::string_view_literals;
    const std::string_view start = data.text().substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

}  // namespace

extern const ImageFormat tiff_format{.extensions = ".tif .tiff ", .recognises = recognises, .read = read};

}  // namespace drawcost::inline importers
