#pragma once

#include <optional>
#include <string>

#include "estimator/asset/texture_info.h"
#include "estimator/platform/file_source.h"

namespace drawcost {

/// Reads Unity's `TEXTURE.meta` or Godot's `TEXTURE.import`. Empty when neither is there to describe a texture.
/// Throws InputError for one that is damaged.
[[nodiscard]] std::optional<ImportSettings> read_engine_import(const std::string& texture, const FileSource& files);

}  // namespace drawcost
