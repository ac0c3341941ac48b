#pragma once

#include <optional>
#include <string>

#include "base/files/file_source.h"
#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline importers {

[[nodiscard]] bool has_image_extension(const std::string& path);

/// Goes by content, not by name, except for TGA, which has no signature. Throws InputError.
[[nodiscard]] TextureInfo read_image_info(const FileData& file);

/// Decodes in a worker. Empty for a GPU container, and for an image that is `undecoded`. Throws InputError.
[[nodiscard]] std::optional<Pixels> decode_image(const FileData& file);
/// The same, but the pixels stay in the worker: passing them back takes as long as decoding them.
[[nodiscard]] std::optional<PixelFacts> examine_image(const FileData& file);

}  // namespace drawcost::inline importers
