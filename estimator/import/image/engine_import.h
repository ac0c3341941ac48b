#pragma once

#include <optional>
#include <string>

#include "base/files/file_source.h"
#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline importers {

/// Reads Unity's `TEXTURE.meta` or Godot's `TEXTURE.import`. Empty when neither is there to describe a texture.
/// Throws InputError for one that is damaged.
[[nodiscard]] std::optional<ImportSettings> read_engine_import(const std::string& texture, const FileSource& files);

}  // namespace drawcost::inline importers
