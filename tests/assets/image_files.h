#pragma once

// Image files written byte by byte from their specifications.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace drawcost::test {

/// Each number in `size` bytes.
std::string big_endian(std::size_t size, const std::vector<std::uint64_t>& numbers);
std::string little_endian(std::size_t size, const std::vector<std::uint64_t>& numbers);
std::string zero_bytes(std::size_t count);

struct TiffFile {
    std::map<std::uint16_t, std::vector<std::uint64_t>> tags;
    std::vector<std::string> blocks;  ///< Tiles if the tags give a tile's width, or else strips.
    bool is_big_endian = false;
    bool is_bigtiff = false;

    [[nodiscard]] std::string bytes() const;
};

/// One uncompressed strip of `width` x 1 texels.
TiffFile tiff_row(std::uint64_t width, std::uint64_t photometric, std::uint64_t samples, std::uint64_t bits,
                  const std::string& texels);

struct PsdFile {
    std::uint64_t mode = 3;
    std::uint64_t channels = 3;
    std::uint64_t bits = 8;
    std::uint64_t version = 1;
    std::string resources;
    std::string layers;
    std::string composite;  ///< From its compression on. When empty, it is raw and black.

    /// 2x1 texels.
    [[nodiscard]] std::string bytes() const;
};

struct ExrFile {
    std::vector<std::string> channels{"B", "G", "R"};  ///< Sorted, and all of floats.
    std::string chunk;                                 ///< After its row and its size.
    char compression = 0;
    std::uint32_t sampling = 1;
    std::string type = "scanlineimage";
    bool is_multipart = false;

    /// 2x1 texels, whose data window starts at (-4, 7).
    [[nodiscard]] std::string bytes() const;
};

/// 2x1 texels, and what follows the first 40 bytes of the header.
std::string bmp_file(std::uint64_t bits, std::uint64_t compression, const std::string& texels,
                     const std::string& after_header = "", std::uint64_t header_size = 40);

/// 2x1 texels of 16-bit RGBA.
std::string wide_png(const std::vector<std::uint64_t>& samples);

}  // namespace drawcost::test
