#pragma once

#include <string>
#include <vector>

#include "base/files/file_source.h"

namespace drawcost::inline importers {

/// The names of the channels that make the texture: one to three of colour, then alpha if there is one.
/// Throws InputError.
[[nodiscard]] std::vector<std::string> exr_texture_channels(const FileData& data);

}  // namespace drawcost::inline importers
