#pragma once

#include <optional>

#include "base/files/file_source.h"
#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline importers {

/// Where the .import file is missing, these are the settings that the editor would give it. Empty for an image that
/// is not imported as a texture. Throws InputError.
[[nodiscard]] std::optional<ImportSettings> read_godot_texture(const FileData& image, TextureInfo& info,
                                                               const FileSource& files);

/// For an image that a model holds, and that Godot has not yet saved beside it.
[[nodiscard]] ImportSettings godot_model_texture(const FileData& image, const TextureInfo& info, TextureUse use);

}  // namespace drawcost::inline importers
