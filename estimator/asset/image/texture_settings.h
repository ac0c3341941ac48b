#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline assets {

/// What a build makes of the source images that have one use.
struct UseSettings {
    TextureFormat format;        ///< For an image without alpha.
    TextureFormat alpha_format;  ///< For one with it.
    std::uint32_t max_size = 2048;
    bool mips = true;
    bool is_stated = false;  ///< The configuration names the format.

    /// Sets `format`, and `alpha_format` to the same or, where that cannot hold alpha, to its sibling that can.
    void set_format(const TextureFormat& chosen);
};

/// A tier's texture settings. The default is ASTC 6x6 with mips, 5x5 for normal maps, and 4x4 without mips for UI.
struct TextureSettings {
    TextureSettings();

    [[nodiscard]] UseSettings& operator[](TextureUse use) { return uses[static_cast<std::size_t>(use)]; }
    [[nodiscard]] const UseSettings& operator[](TextureUse use) const { return uses[static_cast<std::size_t>(use)]; }

    std::array<UseSettings, texture_use_names.size()> uses;
    std::string platform = "android";  ///< Whose overrides apply, in an engine's import file.
    EngineSettings engine;
};

/// The texture as the GPU gets it. A GPU container ships as it is. A source image is scaled down to the maximum
/// size, and converted; the engine's import file, where there is one, comes before `settings`.
[[nodiscard]] TextureLayout shipped_texture(const TextureInfo& info, TextureUse use, const TextureSettings& settings);

}  // namespace drawcost::inline assets
