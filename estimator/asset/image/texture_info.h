#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/asset/engine.h"
#include "estimator/asset/image/texture_format.h"

namespace drawcost::inline assets {

enum class TextureUse : std::uint8_t { color, normal, data, ui };
inline constexpr std::array<std::string_view, 4> texture_use_names{"color", "normal", "data", "ui"};

/// What an engine's import file says for one platform. What it leaves open, the tier decides.
struct PlatformImport {
    std::string platform;  ///< "android", "ios", "standalone" and so on; empty for the default.
    std::optional<std::uint32_t> max_size;
    std::optional<TextureFormat> format;
    bool is_automatic = false;  ///< The engine chose the format, so one that the tier states comes first.
};

enum class PowerOfTwo : std::uint8_t { keep, nearest, larger, smaller };

enum class AlphaContent : std::uint8_t { opaque, one_bit, graded };
inline constexpr std::array<std::string_view, 3> alpha_content_names{"opaque", "one-bit", "graded"};

/// What only the pixels can tell.
struct PixelFacts {
    AlphaContent alpha = AlphaContent::opaque;
    bool one_color = false;
    bool grey = false;       ///< Red, green and blue are equal everywhere.
    double empty_share = 0;  ///< Of its 4x4 blocks, those that are wholly transparent.
};

/// A `panorama` becomes one cube, whose faces have the size of a slice.
enum class TextureShape : std::uint8_t { flat, array, volume, cube, panorama };

/// How a source image is cut up.
struct Slices {
    TextureShape shape = TextureShape::flat;
    std::uint32_t columns = 1;
    std::uint32_t rows = 1;
};

/// From Unity's .meta or Godot's .import beside the texture.
struct ImportSettings {
    Engine engine = Engine::none;
    std::string file;
    std::optional<TextureUse> use;
    std::optional<bool> mips;
    bool drops_alpha = false;
    bool cpu_copy = false;  ///< Unity's Read/Write keeps a second copy in memory.
    bool trilinear = false;
    int anisotropy = 1;
    PowerOfTwo rounding = PowerOfTwo::keep;
    std::vector<PlatformImport> platforms;
    Slices slices;
    bool is_packed = false;            ///< It ships as a part of an atlas, whose size can be compressed.
    std::optional<PixelFacts> pixels;  ///< When the engine's choice needed them.
};

/// A browser uploads a source image as it is, with mipmaps.
[[nodiscard]] ImportSettings web_texture_import();

/// What a texture file's headers say.
struct TextureInfo {
    std::string container;  ///< "png", "ktx2" and so on.
    /// The levels that the file holds. A source image is one uncompressed level.
    TextureLayout layout;
    bool is_source = false;  ///< A build converts it; a GPU container ships as it is.
    bool has_alpha = false;
    bool generates_mips = false;   ///< The container asks its loader to make the other levels.
    std::string supercompression;  ///< Such as "zstd"; empty for none.
    /// What a source image is, such as "a deep EXR", when that keeps its pixels from being decoded. Otherwise empty.
    std::string undecoded;
    Bytes file_bytes;
    std::optional<ImportSettings> import;
};

/// The top level, as 8-bit RGBA rows from the top down.
struct Pixels {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::uint8_t> rgba;

    [[nodiscard]] std::uint8_t alpha(std::size_t x, std::size_t y) const { return rgba[(y * width + x) * 4 + 3]; }
};

[[nodiscard]] PixelFacts examine_pixels(const Pixels& pixels);

}  // namespace drawcost::inline assets
