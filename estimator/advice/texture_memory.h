#pragma once

#include "estimator/asset/frame.h"

namespace drawcost {

/// Of the scenes' images and the shaders' own textures, each counted once, as they ship. Attachments are left out.
[[nodiscard]] Bytes texture_memory(const Frame& frame);

}  // namespace drawcost
