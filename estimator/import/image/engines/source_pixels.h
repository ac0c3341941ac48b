#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/files/file_source.h"
#include "base/input_error.h"
#include "estimator/asset/image/texture_info.h"
#include "estimator/import/image/read_image.h"

namespace drawcost::inline importers {

/// Decodes the image once, and keeps the facts in `settings` for the rules. Empty when it cannot be decoded, which
/// those rules then report.
inline const std::optional<PixelFacts>& source_pixels(const FileData& image, const TextureInfo& info,
                                                      ImportSettings& settings) {
    try {
        if (!settings.pixels && info.undecoded.empty()) settings.pixels = examine_image(image);
    } catch (const InputError&) {
        settings.pixels.reset();
    }
    return settings.pixels;
}

/// Engines drop an alpha channel that is 1 everywhere.
inline bool uses_alpha(const FileData& image, const TextureInfo& info, ImportSettings& settings) {
    if (!info.has_alpha) return false;
    const std::optional<PixelFacts>& pixels = source_pixels(image, info, settings);
    return !pixels || pixels->alpha != AlphaContent::opaque;
}

inline void refuse_long_settings(std::string_view text, const std::string& path) {
    constexpr Bytes most{4'000'000};
    if (text.size() > most.value)
        throw InputError({path}, "is past the limit of " + to_text(most) + " of import settings");
}

}  // namespace drawcost::inline importers
