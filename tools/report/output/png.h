#pragma once

#include <string>

#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline writers {

/// The bytes of a PNG file.
[[nodiscard]] std::string png_of(const Pixels& pixels);

}  // namespace drawcost::inline writers
