// Photoshop documents: PSD, and PSB, in which several lengths are twice as wide. The flattened picture is the texture.

#include "estimator/import/image/formats/psd.h"

#include <algorithm>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

enum class Mode : std::uint8_t {
    bitmap = 0,
    greyscale = 1,
    indexed = 2,
    rgb = 3,
    cmyk = 4,
    multichannel = 7,
    duotone = 8,
    lab = 9
};

constexpr std::uint32_t raw = 0;
constexpr std::uint32_t pack_bits = 1;
constexpr std::uint32_t zip_with_prediction = 3;

struct Document {
    bool is_large = false;
    std::uint32_t channels = 0;
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t bits = 0;
    Mode mode = Mode::rgb;
    std::uint32_t compression = raw;
    /// The first channel after the colours is transparency, and not a saved selection or a spot colour.
    bool has_transparency = false;
    bool has_color_key = false;
    bool has_composite = true;  ///< Without "Maximize Compatibility", the flattened picture is left blank.
};

std::uint32_t color_channels(const Document& document, const ByteReader& file) {
    switch (document.mode) {
        case Mode::bitmap:
        case Mode::greyscale:
        case Mode::indexed:
        case Mode::duotone: return 1;
        case Mode::rgb:
        case Mode::lab: return 3;
        case Mode::cmyk: return 4;
        case Mode::multichannel: return std::max(document.channels, 1U);
    }
    file.fail("is damaged: Photoshop has no such colour mode");
}

void read_resources(ByteReader file, std::uint64_t end, Document& document) {
    constexpr std::uint32_t transparent_index = 1047;
    constexpr std::uint32_t channel_identifiers = 1053;
    constexpr std::uint32_t version_info = 1057;
    while (file.position() + 12 <= end) {
        const std::uint32_t id = file.skip(4).u16();
        file.skip(file.u8() | 1);  // A name, padded with its length to an even size.
        const std::uint64_t size = file.u32();
        ByteReader body = file;
        if (id == transparent_index && size >= 2) document.has_color_key = body.u16() < 256;
        if (id == channel_identifiers && size >= 4 && body.u32() == 0) document.has_transparency = true;
        if (id == version_info && size >= 5) document.has_composite = body.skip(4).u8() != 0;
        file.skip(size + size % 2);
    }
}

/// A negative count of layers says that there is transparency, and so does a block of its own.
void read_layers(ByteReader file, std::uint64_t end, Document& document) {
    const std::size_t length_size = document.is_large ? 8 : 4;
    const auto skip_layers = [&](std::uint64_t size) {
        if (size >= 2 && ByteReader(file).u16() >= 0x8000) document.has_transparency = true;
        file.skip(size);
    };
    if (file.position() + length_size > end) return;
    skip_layers(file.number(length_size));
    if (file.position() + 4 > end) return;
    const std::uint64_t mask_size = file.rest().starts_with("8B") ? 0 : file.u32();
    file.skip(std::min(mask_size, end - file.position()));

    const auto is_among = [](std::string_view key, std::string_view keys) {
        return keys.find(key) != std::string_view::npos;
    };
    while (file.position() + 12 <= end && file.rest().starts_with("8B")) {
        const bool says_wide = file.take(4) == "8B64";
        const std::string_view key = file.take(4);
        const bool is_wide =
            says_wide || is_among(key, "LMsk Lr16 Lr32 Layr Mt16 Mt32 Mtrn Alph FMsk lnk2 FEid FXid PxSD");
        const std::uint64_t size = file.number(is_wide ? length_size : 4);
        if (size > file.left()) return;
        if (is_among(key, "Mtrn Mt16 Mt32")) document.has_transparency = true;
        if (is_among(key, "Layr Lr16 Lr32"))
            skip_layers(size);
        else
            file.skip(size);
        while (file.position() < end && file.rest().starts_with('\0')) file.skip(1);  // Writers pad differently.
    }
}

/// Leaves `file` at the rows of the flattened picture.
Document read_document(ByteReader& file) {
    file.big_endian = true;
    const std::uint32_t version = file.seek(4).u16();
    Document document{.is_large = version == 2,
                      .channels = file.skip(6).u16(),
                      .height = file.u32(),
                      .width = file.u32(),
                      .bits = file.u16(),
                      .mode = static_cast<Mode>(std::min(file.u16(), 255U))};
    constexpr std::array depths{1U, 8U, 16U, 32U};
    constexpr std::uint32_t max_channels = 56;
    if (version < 1 || version > 2 || std::ranges::count(depths, document.bits) == 0 ||
        document.channels < color_channels(document, file) || document.channels > max_channels)
        file.fail("is damaged: its header is not Photoshop's");
    file.skip(file.u32());
    const auto read_section = [&](std::uint64_t size, const auto& read) {
        const ByteReader start = file;
        read(start, file.skip(size).position(), document);
    };
    read_section(file.u32(), read_resources);
    read_section(document.is_large ? file.u64() : file.u32(), read_layers);
    document.compression = file.u16();
    if (document.compression > zip_with_prediction) file.fail("is damaged: Photoshop has no such compression");
    return document;
}

template <class Visit>
void for_each_row(ByteReader& file, const Document& document, const Visit& visit) {
    const std::uint64_t rows = std::uint64_t{document.channels} * document.height;
    const std::uint64_t raw_size = (std::uint64_t{document.width} * document.bits + 7) / 8;
    const std::size_t count_size = document.is_large ? 4 : 2;
    const bool is_packed = document.compression == pack_bits;
    ByteReader counts = file;
    if (is_packed) file.skip(rows * count_size);
    for (std::uint64_t row = 0; row < rows; ++row) visit(file.take(is_packed ? counts.number(count_size) : raw_size));
}

std::string undecoded_kind(const Document& document) {
    if (!document.has_composite) return "a Photoshop document saved without Maximize Compatibility";
    if (document.compression > pack_bits) return "a Photoshop document with ZIP compression";
    if (document.bits == 1 || (document.mode != Mode::rgb && document.mode != Mode::greyscale))
        return "a Photoshop document in a mode other than RGB or greyscale";
    return "";
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const Document document = read_document(file);
    const std::uint32_t colors = color_channels(document, file);
    const bool is_indexed = document.mode == Mode::indexed;
    const bool alpha =
        (document.has_transparency && document.channels > colors) || (is_indexed && document.has_color_key);
    const std::string_view whole_depth = document.bits == 16 ? "16" : "8";
    const TextureFormat format = source_format(colors > 1 || is_indexed || document.mode == Mode::duotone, alpha,
                                               document.bits == 32 ? "32f" : whole_depth);
    TextureInfo info = source_image(file, document.is_large ? "psb" : "psd", {format, document.width, document.height},
                                    undecoded_kind(document));
    if (document.compression <= pack_bits)
        for_each_row(file, document, [](std::string_view) {});
    else
        file.skip(1);
    return info;
}

}  // namespace

PsdComposite psd_composite(const FileData& data) {
    ByteReader file(data);
    const Document document = read_document(file);
    PsdComposite composite{document.channels, color_channels(document, file), document.bits,
                           document.compression == pack_bits};
    for_each_row(file, document, [&](std::string_view row) { composite.rows.push_back(row); });
    return composite;
}

extern const ImageFormat psd_format{.extensions = ".psd .psb ",
                                    .recognises = [](const FileData& data) { return data.text().starts_with("8BPS"); },
                                    .read = read};

}  // namespace drawcost::inline importers
