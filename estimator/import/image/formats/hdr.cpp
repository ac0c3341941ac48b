// Radiance pictures.

#include <algorithm>

#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

void skip_packed_row(ByteReader& file, std::uint64_t length) {
    file.skip(4);
    for (std::uint64_t values = 0; values < length * 4;) {
        const std::uint32_t count = file.u8();
        file.skip(count > 128 ? 1 : count);
        values += count > 128 ? count - 128 : count;
    }
}

/// In the oldest packing, a texel of 1, 1, 1 holds a byte of the count of times that the one before repeats.
void skip_row_of_runs(ByteReader& file, std::uint64_t length) {
    for (std::uint64_t done = 0, shift = 0; done < length;) {
        const bool repeats = file.take(3) == "\1\1\1";
        const std::uint64_t count = file.u8();
        done += repeats ? count << shift : 1;
        shift = repeats ? std::min<std::uint64_t>(shift + 8, 24) : 0;
    }
}

/// Whether the rows are all packed in the newer way, or all flat.
bool skip_rows(ByteReader& file, std::uint64_t rows, std::uint64_t length) {
    const auto is_packed = [&] { return length >= 8 && length <= 0x7FFF && file.rest().starts_with("\2\2"); };
    if (!is_packed() && file.left() >= rows * length * 4) return true;
    bool all_packed = true;
    for (std::uint64_t row = 0; row < rows; ++row) {
        all_packed = all_packed && is_packed();
        (is_packed() ? skip_packed_row : skip_row_of_runs)(file, length);
    }
    return all_packed;
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const std::string_view program = file.take_until('\n');
    bool is_rgbe = false;
    for (std::string_view line = program; !trimmed(line, "\r").empty(); line = file.take_until('\n'))
        if (line == "FORMAT=32-bit_rle_rgbe") is_rgbe = true;

    // Nearly always "-Y height +X width". The second axis is the one along a row.
    const std::string_view resolution = file.take_until('\n');
    std::string size_line(trimmed(resolution.substr(0, 100), "\r"));
    std::ranges::replace(size_line, '\t', ' ');
    std::vector<std::string_view> words = split(size_line, ' ');
    words.resize(4);
    const std::string_view across_rows = words[0];
    const std::string_view along_row = words[2];
    const auto stated_rows = to_number<std::uint32_t>(words[1]);
    const auto stated_length = to_number<std::uint32_t>(words[3]);
    const bool is_turned = across_rows.ends_with('X');
    if (!stated_rows || !stated_length || !across_rows.ends_with(is_turned ? 'X' : 'Y') ||
        !along_row.ends_with(is_turned ? 'Y' : 'X'))
        file.fail("is damaged: it has no line that gives its size");
    const std::uint32_t rows = *stated_rows;
    const std::uint32_t length = *stated_length;
    const TextureLayout layout{texture_format("rgb16f"), is_turned ? rows : length, is_turned ? length : rows};
    check_layout(file, layout);

    const bool is_usual = skip_rows(file, rows, length) && is_rgbe && resolution.starts_with("-Y ") &&
                          along_row == "+X" && (program == "#?RADIANCE" || program == "#?RGBE");
    return source_image(file, "hdr", layout, is_usual ? "" : "an HDR image with a rare header, row order or packing");
}

}  // namespace

extern const ImageFormat hdr_format{.extensions = ".hdr ",
                                    .recognises = [](const FileData& data) { return data.text().starts_with("#?"); },
                                    .read = read};

}  // namespace drawcost::inline importers
