#pragma once

#include <cstdint>
#include <optional>

#include "estimator/asset/image/texture_info.h"
#include "estimator/import/engine/project.h"

namespace drawcost::inline importers {

/// Empty for a .meta that is not a texture's. Throws InputError.
[[nodiscard]] std::optional<ImportSettings> read_unity_texture(const FileData& meta, const FileData& image,
                                                               const TextureInfo& info, const EngineProject& project,
                                                               const FileSource& files);

/// By its number in UnityEngine.TextureFormat, which the importer shares. A crunched format unpacks to its plain one.
[[nodiscard]] std::optional<TextureFormat> unity_texture_format(std::uint32_t code);

}  // namespace drawcost::inline importers
