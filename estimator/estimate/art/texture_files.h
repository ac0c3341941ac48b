#pragma once

// The library's front door for textures. `shipped_texture` says what a tier makes of one.

#include <optional>
#include <string>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/asset/assumption.h"
#include "estimator/asset/image/texture_settings.h"

namespace drawcost::inline estimates {

struct TextureFile {
    FileData data;
    TextureInfo info;
    TextureUse use = TextureUse::color;  ///< From the engine's import file, or else guessed from the path.
    std::vector<Assumption> assumptions;
};

/// By its extension.
[[nodiscard]] bool is_texture_file(const std::string& path);

/// Godot draws an SVG file into a texture.
[[nodiscard]] bool is_imported_svg(const std::string& path, const FileSource& files);

/// Reads the headers, and the engine's import file beside it. Throws InputError, for a cut-off file too.
[[nodiscard]] TextureFile read_texture(const std::string& path, const FileSource& files);

/// Says that a source image is judged by its header alone. Empty when its pixels can be decoded.
[[nodiscard]] std::optional<Assumption> header_only_assumption(const std::string& name, const TextureInfo& info);

/// Decodes a texture file or a scene's image, which is hundreds of times slower than reading its headers.
/// Empty for a GPU container, and for an image that is `undecoded`. Throws InputError for damaged data.
[[nodiscard]] std::optional<Pixels> read_pixels(const FileData& data);
/// The facts of those pixels, in half the time.
[[nodiscard]] std::optional<PixelFacts> read_pixel_facts(const FileData& data);

}  // namespace drawcost::inline estimates
