#include "estimator/asset/image/texture_settings.h"

#include <algorithm>
#include <bit>

namespace drawcost::inline assets {
namespace {

TextureFormat with_alpha(const TextureFormat& format) {
    if (format.alpha) return format;
    if (format.hdr) return texture_format("rgba16f");
    if (format.codec == Codec::etc) return texture_format("etc2-rgba");
    if (format.codec == Codec::bc) return texture_format("bc3");
    if (format.codec == Codec::atc) return texture_format("atc-rgba");
    if (format.codec == Codec::pvrtc) return texture_format(format.block_width == 8 ? "pvrtc-2bpp" : "pvrtc-4bpp");
    if (format.codec == Codec::basis) return texture_format("basis-etc1s-alpha");
    return texture_format(format.name == "rgb565" ? "rgba4" : "rgba8");
}

/// The nearest format of the same family that keeps values above 1.
TextureFormat with_range(const TextureFormat& format, bool has_alpha) {
    if (format.hdr) return format;
    if (format.codec == Codec::astc && format.block_depth == 1)
        return texture_format(std::string(format.name) + "-hdr");
    if (has_alpha) return texture_format("rgba16f");
    return texture_format(format.codec == Codec::bc ? "bc6h" : "rgb9e5");
}

std::uint32_t rounded(std::uint32_t side, PowerOfTwo rounding) {
    if (rounding == PowerOfTwo::keep) return side;
    const std::uint32_t smaller = std::bit_floor(side);
    const std::uint32_t larger = std::bit_ceil(side);
    if (rounding == PowerOfTwo::nearest) return side - smaller < larger - side ? smaller : larger;
    return rounding == PowerOfTwo::larger ? larger : smaller;
}

PlatformImport import_for(const ImportSettings& import, const std::string& platform) {
    auto found = std::ranges::find(import.platforms, platform, &PlatformImport::platform);
    if (found == import.platforms.end()) found = std::ranges::find(import.platforms, "", &PlatformImport::platform);
    return found == import.platforms.end() ? PlatformImport{} : *found;
}

void cut_into_slices(const Slices& slices, TextureLayout& layout) {
    if (slices.shape == TextureShape::flat) return;
    const std::uint32_t columns = std::clamp(slices.columns, 1U, layout.width);
    const std::uint32_t rows = std::clamp(slices.rows, 1U, layout.height);
    layout.width /= columns;
    layout.height /= rows;
    if (slices.shape == TextureShape::panorama)
        layout.width = layout.height = rounded(layout.width, PowerOfTwo::nearest);
    if (slices.shape == TextureShape::volume) layout.depth = columns * rows;
    if (slices.shape == TextureShape::array) layout.layers = columns * rows;
    if (slices.shape == TextureShape::cube) layout.layers = std::max(columns * rows / 6, 1U);
    if (slices.shape >= TextureShape::cube) layout.faces = 6;
}

/// Unity ships a texture uncompressed when its size does not suit its format.
bool unity_can_compress(const TextureLayout& layout) {
    const Codec codec = layout.format.codec;
    const bool is_power_of_two = std::has_single_bit(layout.width) && std::has_single_bit(layout.height);
    if (codec == Codec::uncompressed || (is_power_of_two && codec != Codec::pvrtc)) return true;
    if (codec == Codec::pvrtc) return is_power_of_two && layout.width == layout.height;
    if (layout.levels > 1 || layout.format.name == "etc1") return false;
    return codec == Codec::astc || (layout.width % 4 == 0 && layout.height % 4 == 0);
}

}  // namespace

void UseSettings::set_format(const TextureFormat& chosen) {
    format = chosen;
    alpha_format = with_alpha(chosen);
}

TextureSettings::TextureSettings() {
    (*this)[TextureUse::color].set_format(texture_format("astc-6x6"));
    (*this)[TextureUse::data].set_format(texture_format("astc-6x6"));
    (*this)[TextureUse::normal].set_format(texture_format("astc-5x5"));
    (*this)[TextureUse::ui].set_format(texture_format("astc-4x4"));
    (*this)[TextureUse::ui].mips = false;
}

TextureLayout shipped_texture(const TextureInfo& info, TextureUse use, const TextureSettings& settings) {
    TextureLayout layout = info.layout;
    if (info.generates_mips) layout.levels = layout.full_levels();
    if (!info.is_source) return layout;

    const UseSettings& tier = settings[use];
    const ImportSettings import = info.import.value_or(ImportSettings{});
    const PlatformImport platform = import_for(import, settings.platform);

    const bool has_alpha = info.has_alpha && !import.drops_alpha;
    const bool is_tiers = !platform.format || (platform.is_automatic && tier.is_stated);
    if (is_tiers) {
        // A normal map has no use for alpha, whatever its file holds.
        layout.format = has_alpha && use != TextureUse::normal ? tier.alpha_format : tier.format;
        if (info.layout.format.hdr) layout.format = with_range(layout.format, has_alpha);
    } else {
        layout.format = *platform.format;
    }
    cut_into_slices(import.slices, layout);

    layout.width = rounded(layout.width, import.rounding);
    layout.height = rounded(layout.height, import.rounding);
    const std::uint32_t limit = std::max(
        import.engine == Engine::web && is_tiers ? tier.max_size : platform.max_size.value_or(tier.max_size), 1U);
    if (const std::uint64_t longest = layout.longest_side(); longest > limit) {
        const auto fit = [&](std::uint32_t side) {
            return std::max(static_cast<std::uint32_t>((std::uint64_t{side} * limit + longest / 2) / longest), 1U);
        };
        layout.width = fit(layout.width);
        layout.height = fit(layout.height);
    }
    if (import.engine == Engine::godot && layout.format.compressed() && layout.format.codec != Codec::astc)
        for (std::uint32_t* side : {&layout.width, &layout.height}) *side = *side <= 2 ? *side : (*side + 3) / 4 * 4;
    layout.levels = import.mips.value_or(tier.mips) ? layout.full_levels() : 1;
    if (import.engine == Engine::unity && !import.is_packed && !unity_can_compress(layout))
        layout.format = texture_format(layout.format.alpha && (has_alpha || !platform.is_automatic) ? "rgba8" : "rgb8");
    return layout;
}

}  // namespace drawcost::inline assets
