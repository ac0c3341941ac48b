#include "tests/assets/image_files.h"

#include <algorithm>

#include "tests/assets/fixtures.h"

namespace drawcost::test {

using namespace std::string_literals;

std::string little_endian(std::size_t size, const std::vector<std::uint64_t>& numbers) {
    std::string bytes;
    for (const std::uint64_t number : numbers)
        for (std::size_t byte = 0; byte < size; ++byte) bytes += static_cast<char>(number >> (8 * byte));
    return bytes;
}

std::string big_endian(std::size_t size, const std::vector<std::uint64_t>& numbers) {
    std::string bytes = little_endian(size, {numbers.rbegin(), numbers.rend()});
    std::ranges::reverse(bytes);
    return bytes;
}

std::string zero_bytes(std::size_t count) { return little_endian(1, std::vector<std::uint64_t>(count)); }

std::string TiffFile::bytes() const {
    const auto put = is_big_endian ? big_endian : little_endian;
    const std::size_t wide = is_bigtiff ? 8 : 4;
    const bool is_tiled = tags.contains(322);
    auto all = tags;
    std::string body;
    for (const std::string& block : blocks) {
        all[is_tiled ? 324 : 273].push_back(2 * wide + body.size());
        all[is_tiled ? 325 : 279].push_back(block.size());
        body += block;
    }
    std::string directory = put(is_bigtiff ? 8 : 2, {all.size()});
    for (const auto& [tag, numbers] : all) {
        std::string values = put(2, numbers);
        directory += put(2, {tag, 3}) + put(wide, {numbers.size()});
        if (values.size() > wide) {
            directory += put(wide, {2 * wide + body.size()});
            body += values;
        } else {
            directory += values + zero_bytes(wide - values.size());
        }
    }
    return (is_big_endian ? "MM" : "II") + (is_bigtiff ? put(2, {43, 8, 0}) : put(2, {42})) +
           put(wide, {2 * wide + body.size()}) + body + directory + zero_bytes(wide);
}

TiffFile tiff_row(std::uint64_t width, std::uint64_t photometric, std::uint64_t samples, std::uint64_t bits,
                  const std::string& texels) {
    return {{{256, {width}}, {257, {1}}, {258, std::vector(samples, bits)}, {262, {photometric}}, {277, {samples}}},
            {texels}};
}

std::string PsdFile::bytes() const {
    return "8BPS" + big_endian(2, {version, 0, 0, 0, channels}) + big_endian(4, {1, 2}) + big_endian(2, {bits, mode}) +
           big_endian(4, {0, resources.size()}) + resources + big_endian(4 * version, {layers.size()}) + layers +
           (composite.empty() ? zero_bytes(2 + channels * ((2 * bits + 7) / 8)) : composite);
}

std::string ExrFile::bytes() const {
    const auto attribute = [](const std::string& name, const std::string& kind, const std::string& value) {
        return name + '\0' + kind + '\0' + little_endian(4, {value.size()}) + value;
    };
    std::string list;
    for (const std::string& name : channels) list += name + '\0' + words({2, 0, sampling, 1});
    const std::string window = words({~3U, 7, ~2U, 7});
    const bool is_deep = type == "deepscanline";
    const bool is_tiled = type == "tiledimage";
    std::string header =
        "\x76\x2F\x31\x01" +
        words({2U | (is_multipart ? 0x1000U : 0) | (is_deep ? 0x800U : 0) | (is_tiled && !is_multipart ? 0x200U : 0)}) +
        attribute("channels", "chlist", list + '\0') + attribute("compression", "compression", {compression}) +
        attribute("dataWindow", "box2i", window) + attribute("displayWindow", "box2i", words({0, 0, 9, 9})) +
        attribute("lineOrder", "lineOrder", zero_bytes(1)) + attribute("pixelAspectRatio", "float", floats({1})) +
        attribute("screenWindowCenter", "v2f", zero_bytes(8)) + attribute("screenWindowWidth", "float", floats({1})) +
        attribute("name", "string", "a") + attribute("type", "string", type) +
        attribute("chunkCount", "int", words({1}));
    if (is_tiled) header += attribute("tiles", "tiledesc", words({16, 16}) + '\0');
    header += zero_bytes(is_multipart ? 2 : 1);
    return header + little_endian(8, {header.size() + 8}) + zero_bytes(is_multipart ? 4 : 0) +
           (is_tiled ? zero_bytes(16) : words({7})) +
           (is_deep ? little_endian(8, {0, chunk.size(), chunk.size()}) : little_endian(4, {chunk.size()})) + chunk;
}

std::string bmp_file(std::uint64_t bits, std::uint64_t compression, const std::string& texels,
                     const std::string& after_header, std::uint64_t header_size) {
    const std::uint64_t start = 54 + after_header.size();
    return "BM" + little_endian(4, {start + texels.size(), 0, start, header_size, 2, 1}) + little_endian(2, {1, bits}) +
           little_endian(4, {compression, texels.size(), 0, 0, 0, 0}) + after_header + texels;
}

std::string wide_png(const std::vector<std::uint64_t>& samples) {
    // The stream is one stored block. Nothing that reads it here looks at the checksums.
    const auto chunk = [](const char* type, const std::string& body) {
        return big_endian(4, {body.size()}) + type + body + "CRC!";
    };
    return "\x89PNG\r\n\x1A\n" + chunk("IHDR", big_endian(4, {2, 1}) + "\20\6\0\0\0"s) +
           chunk("IDAT", "\x78\1\1" + little_endian(2, {17, 0xFFEE}) + '\0' + big_endian(2, samples) + "SUM!") +
           chunk("IEND", "");
}

}  // namespace drawcost::test
