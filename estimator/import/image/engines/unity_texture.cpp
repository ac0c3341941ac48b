// The automatic formats are those of the table "Default texture formats, by platform" in Unity's manual.
#include "estimator/import/image/engines/unity_texture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <string_view>

#include "base/text/names.h"
#include "estimator/import/engine/unity/project_settings.h"
#include "estimator/import/engine/unity/yaml.h"
#include "estimator/import/image/engines/source_pixels.h"
#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

constexpr std::size_t max_platforms = 256;

// clang-format off
constexpr auto unity_formats = std::to_array<FormatCode>({
    {1, 1, "a8"}, {2, 2, "rgba4"}, {3, 3, "rgb8"}, {4, 5, "rgba8"}, {7, 7, "rgb565"}, {9, 9, "r16"}, {10, 10, "bc1"},
    {12, 12, "bc3"}, {13, 13, "rgba4"}, {14, 14, "rgba8"}, {15, 15, "r16f"}, {16, 16, "rg16f"}, {17, 17, "rgba16f"},
    {18, 18, "r32f"}, {19, 19, "rg32f"}, {20, 20, "rgba32f"}, {22, 22, "rgb9e5"}, {24, 24, "bc6h"}, {25, 25, "bc7"},
    {26, 26, "bc4"}, {27, 27, "bc5"}, {28, 28, "bc1"}, {29, 29, "bc3"}, {30, 30, "pvrtc-rgb-2bpp"},
    {31, 31, "pvrtc-2bpp"}, {32, 32, "pvrtc-rgb-4bpp"}, {33, 33, "pvrtc-4bpp"}, {34, 34, "etc1"}, {35, 35, "atc-rgb"},
    {36, 36, "atc-rgba"}, {41, 42, "eac-r11"}, {43, 44, "eac-rg11"}, {45, 45, "etc2-rgb"}, {46, 46, "etc2-rgba1"},
    {47, 47, "etc2-rgba"}, {62, 62, "rg8"}, {63, 63, "r8"}, {64, 64, "etc1"}, {65, 65, "etc2-rgba"}, {72, 72, "rg16"},
    {73, 73, "rgb16"}, {74, 74, "rgba16"}, {75, 75, "r8"}, {76, 76, "rg8"}, {77, 77, "rgb8"}, {78, 78, "rgba8"},
    {79, 79, "r16"}, {80, 80, "rg16"}, {81, 81, "rgb16"}, {82, 82, "rgba16"}});
// clang-format on

enum Quality : std::uint8_t { uncompressed, normal, high, low };
enum class Family : std::uint8_t { etc, astc, pvrtc, bc };

/// By UnityEditor.TextureCompressionFormat. Without a project, ASTC stands for phones, as in a new one.
Family family_on(const std::string& platform, std::string_view player_settings) {
    if (platform != "android" && platform != "ios") return Family::bc;
    const std::size_t list = player_settings.find("m_BuildTargetDefaultTextureCompressionFormat:");
    std::string_view entries = player_settings.substr(std::min(list, player_settings.size()));
    entries = entries.substr(0, entries.find("\n  playModeTest"));
    const std::size_t own = entries.find(platform == "ios" ? "m_BuildTarget: i" : "m_BuildTarget: Android");
    const std::size_t digit = entries.find_first_of("1234567", own);
    if (digit == std::string_view::npos)
        return platform == "android" && !player_settings.empty() ? Family::etc : Family::astc;
    constexpr std::array families{Family::etc, Family::etc, Family::astc, Family::pvrtc,
                                  Family::bc,  Family::bc,  Family::bc};
    return families.at(static_cast<std::size_t>(entries[digit] - '1'));
}

class Importer {
public:
    Importer(const Value& importer, const FileData& image, const TextureInfo& info, const std::string& file)
        : importer_(importer),
          image_(image),
          info_(info),
          type_(setting(importer, "textureType")),
          settings_{.engine = Engine::unity, .file = file} {}

    ImportSettings settings(std::string_view player_settings, bool is_in_atlas) && {
        const Value& sampling = importer_["textureSettings"];
        settings_.use = use();
        settings_.is_packed = is_in_atlas && settings_.use == TextureUse::ui;
        if (importer_["mipmaps"]["enableMipMap"]) settings_.mips = setting(importer_["mipmaps"], "enableMipMap") != 0;
        settings_.drops_alpha = setting(importer_, "alphaUsage", 1) == 0;
        settings_.cpu_copy = setting(importer_, "isReadable") == 1;
        settings_.trilinear = setting(sampling, "filterMode") == 2;
        settings_.anisotropy = std::clamp(setting(sampling, "aniso", 1), 1, 16);
        if (type_ != sprite)
            settings_.rounding = static_cast<PowerOfTwo>(std::clamp(setting(importer_, "nPOTScale"), 0, 3));
        read_shape();

        // Before Unity 5.5 the default stood in the importer itself. A platform's first entry is the one that applies.
        std::map<std::string, const Value*> entries;
        const Value& list = importer_.either("platformSettings", "buildTargetSettings");
        if (list.items.size() > max_platforms)
            throw InputError({settings_.file}, "is past the limit of " + with_commas(max_platforms) + " platforms");
        for (const Value& entry : list.items)
            if (const std::string name = unity::platform_named(entry["buildTarget"].text);
                name.empty() || setting(entry, "overridden", 1) != 0)
                entries.emplace(name, &entry);
        const Value* usual = entries.emplace("", &importer_).first->second;
        for (const char* platform : {"android", "ios"}) entries.emplace(platform, usual);
        for (const auto& [platform, entry] : entries)
            settings_.platforms.push_back(on_platform(*entry, platform, family_on(platform, player_settings)));
        return std::move(settings_);
    }

private:
    enum Type : std::uint8_t { normal_map = 1, gui = 2, lightmap = 6, cursor = 7, sprite = 8, single_channel = 10 };

    [[nodiscard]] int setting(const Value& parent, const char* key, int usual = 0) const {
        const Value& value = parent[key];
        if (value && value.integer(0) != value.integer(1))
            throw InputError({settings_.file, value.line}, std::string(key) + " should be a whole number");
        return value.integer(usual);
    }

    [[nodiscard]] TextureUse use() const {
        if (type_ == normal_map) return TextureUse::normal;
        if (type_ == gui || type_ == cursor || type_ == sprite) return TextureUse::ui;
        return setting(importer_["mipmaps"], "sRGBTexture", 1) == 0 || type_ == single_channel ? TextureUse::data
                                                                                               : TextureUse::color;
    }

    void read_shape() {
        const int shape = setting(importer_, "textureShape", 1);
        const auto count = [&](const char* key) {
            return static_cast<std::uint32_t>(std::max(setting(importer_, key), 1));
        };
        if (shape == 4 || shape == 8)
            settings_.slices = {shape == 4 ? TextureShape::array : TextureShape::volume, count("flipbookColumns"),
                                count("flipbookRows")};
        if (shape != 2) return;
        // Its proportions tell a strip from a cross, a panorama and a mirrored ball.
        constexpr std::array<std::array<std::uint32_t, 2>, 6> layouts{{{6, 1}, {1, 6}, {4, 3}, {3, 4}, {4, 2}, {2, 2}}};
        const auto [columns, rows] = std::ranges::min(layouts, {}, [&](const auto& layout) {
            return std::abs(std::log2(1.0 * info_.layout.width * layout[1] / (1.0 * info_.layout.height * layout[0])));
        });
        settings_.slices = {TextureShape::panorama, columns, rows};
    }

    bool has_alpha() {
        if (type_ == normal_map || type_ == lightmap || settings_.drops_alpha) return false;
        return setting(importer_, "alphaUsage") == 2 || uses_alpha(image_, info_, settings_);
    }

    std::string_view compressed_format(Family family, int quality) {
        if (family == Family::astc)
            return std::array{"astc-6x6", "astc-4x4", "astc-8x8"}.at(
                static_cast<std::size_t>(std::clamp(quality, 1, 3) - 1));
        if (family == Family::pvrtc) return quality == low ? "pvrtc-2bpp" : "pvrtc-4bpp";
        if (family == Family::etc) return has_alpha() ? "etc2-rgba" : "etc2-rgb";
        if (quality == high) return "bc7";
        return type_ == normal_map || has_alpha() ? "bc3" : "bc1";
    }

    std::string_view automatic_format(Family family, int quality) {
        if (info_.layout.format.hdr && type_ != lightmap && settings_.slices.shape == TextureShape::flat) {
            if (quality == uncompressed || has_alpha()) return "rgba16f";
            return family == Family::bc ? "bc6h" : "rgb9e5";
        }
        if (type_ == single_channel)
            return quality == uncompressed || setting(importer_, "singleChannelComponent") == 0
                       ? "r8"
                       : std::array{"eac-r11", "bc4"}.at(family == Family::bc ? 1 : 0);
        if (quality != uncompressed) return compressed_format(family, quality);
        return has_alpha() ? "rgba8" : "rgb8";
    }

    PlatformImport on_platform(const Value& entry, const std::string& platform, Family family) {
        PlatformImport import{platform};
        if (const int size = setting(entry, "maxTextureSize"); size > 0) import.max_size = size;
        if (settings_.is_packed) {
            // The atlas's format applies, whatever the sprite's own settings say.
            import.format = texture_format(automatic_format(family, normal));
            import.is_automatic = true;
            return import;
        }
        constexpr int automatic_true_color = -3;
        const int code = setting(entry, "textureFormat", -1);
        const int quality = code == automatic_true_color ? uncompressed : setting(entry, "textureCompression", normal);
        import.format = code > 0 ? unity_texture_format(static_cast<std::uint32_t>(code))
                                 : texture_format(automatic_format(family, quality));
        import.is_automatic = code <= 0 && quality != uncompressed;
        if (!import.format)
            throw InputError({settings_.file, entry["textureFormat"].line},
                             "has a textureFormat that drawcost does not know: " + std::to_string(code),
                             ErrorKind::unsupported);
        return import;
    }

    const Value& importer_;
    const FileData& image_;
    const TextureInfo& info_;
    int type_;
    ImportSettings settings_;
};

}  // namespace

std::optional<TextureFormat> unity_texture_format(std::uint32_t code) {
    constexpr std::array<std::uint32_t, 6> square_blocks{0, 2, 4, 7, 11, 13};
    if (code >= 48 && code < 60) return astc_format(square_blocks[(code - 48) % 6]);
    if (code >= 66 && code < 72) return astc_format(square_blocks[code - 66], true);
    return find_format(unity_formats, code);
}

std::optional<ImportSettings> read_unity_texture(const FileData& meta, const FileData& image, const TextureInfo& info,
                                                 const EngineProject& project, const FileSource& files) {
    // Unity writes every setting before the outlines of the sprites, which can be a hundred times as long.
    const std::string_view whole = meta.text();
    const std::size_t sprites = whole.find("  spriteSheet:");
    const bool starts_line = sprites != std::string_view::npos && whole.find_last_of("\r\n", sprites) + 1 == sprites;
    const std::string_view text = starts_line ? whole.substr(0, sprites) : whole;
    refuse_long_settings(text, meta.path);
    const Value root = unity::read_yaml(meta.path, text);
    if (root.items.empty()) throw InputError({meta.path}, "is empty, or is not a Unity .meta file");
    if (!root["TextureImporter"]) return std::nullopt;

    const std::string player = project.path_of("ProjectSettings/ProjectSettings.asset");
    const FileData player_settings =
        project.engine == Engine::unity && files.exists(player) ? files.read(player) : FileData();
    ImportSettings settings = Importer(root["TextureImporter"], image, info, meta.path)
                                  .settings(player_settings.text(), use_of_file(image.path, files).is_packed);
    if (settings.anisotropy > 1 &&
        unity::quality_level(project, "android", {}, files)["anisotropicTextures"].integer(1) == 0)
        settings.anisotropy = 1;

    return settings;
}

}  // namespace drawcost::inline importers
