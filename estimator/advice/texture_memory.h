#pragma once

#include "estimator/asset/frame/frame.h"

namespace drawcost::inline estimates {

/// Of the scenes' images and the shaders' own textures, each counted once, as they ship. Attachments are left out.
[[nodiscard]] Bytes texture_memory(const Frame& frame);

}  // namespace drawcost::inline estimates
