#pragma once

#include <string>
#include <vector>

#include "estimator/platform/file_source.h"

namespace drawcost {

/// The names of the channels that make the texture: one to three of colour, then alpha if there is one.
/// Throws InputError.
[[nodiscard]] std::vector<std::string> exr_texture_channels(const FileData& data);

}  // namespace drawcost
