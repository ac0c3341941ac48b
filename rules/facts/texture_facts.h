#pragma once

#include <functional>

#include "estimator/asset/image/texture_info.h"
#include "rules/rule.h"

namespace drawcost::inline rules {

/// A texture file, or an image that a model holds.
struct TextureFacts {
    const TextureInfo& info;
    TextureUse use;
    TextureLayout shipped;  ///< On the target's tier.
    /// Decodes the image the first time. Empty for a GPU container.
    std::function<std::optional<PixelFacts>()> pixels;
};

}  // namespace drawcost::inline rules
