#pragma once

#include "base/files/file_source.h"
#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline importers {

/// Throws InputError.
[[nodiscard]] TextureInfo read_svg_info(const FileData& file);

}  // namespace drawcost::inline importers
