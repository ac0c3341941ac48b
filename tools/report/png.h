#pragma once

#include <string>

#include "estimator/asset/texture_info.h"

namespace drawcost {

/// The bytes of a PNG file.
[[nodiscard]] std::string png_of(const Pixels& pixels);

}  // namespace drawcost
