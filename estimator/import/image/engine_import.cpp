#include "estimator/import/image/engine_import.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

constexpr Bytes max_settings_text{4'000'000};
constexpr std::size_t max_platforms = 256;

void refuse_if_long(std::string_view text, const FileData& file) {
    if (text.size() > max_settings_text.value)
        throw InputError({file.path}, "is past the limit of " + to_text(max_settings_text) + " of import settings");
}

// The values of UnityEditor.TextureImporterFormat. A crunched format unpacks to its plain one.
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

std::optional<TextureFormat> unity_format(std::uint32_t code) {
    constexpr std::array<std::uint32_t, 6> square_blocks{0, 2, 4, 7, 11, 13};
    if (code >= 48 && code < 60) return astc_format(square_blocks[(code - 48) % 6]);
    if (code >= 66 && code < 72) return astc_format(square_blocks[code - 66], true);
    return find_format(unity_formats, code);
}

/// Keys come and go between Unity's versions.
std::optional<int> setting(const YAML::Node& parent, const char* key) {
    if (!parent || !parent.IsMap() || !parent[key]) return std::nullopt;
    return parent[key].as<int>();
}

PlatformImport unity_platform(const YAML::Node& node, std::string platform, const std::string& file) {
    PlatformImport import{std::move(platform)};
    if (const int size = setting(node, "maxTextureSize").value_or(0); size > 0) import.max_size = size;
    constexpr int automatic_true_color = -3;
    const int code = setting(node, "textureFormat").value_or(-1);
    import.uncompressed = setting(node, "textureCompression") == 0 || code == automatic_true_color;
    if (code > 0) {
        import.format = unity_format(static_cast<std::uint32_t>(code));
        if (!import.format)
            throw InputError({file, node["textureFormat"].Mark().line + 1},
                             "has a textureFormat that drawcost does not know: " + std::to_string(code),
                             ErrorKind::unsupported);
    }
    return import;
}

TextureUse unity_use(const YAML::Node& importer) {
    const int type = setting(importer, "textureType").value_or(0);
    if (type == 1) return TextureUse::normal;
    if (type == 2 || type == 7 || type == 8) return TextureUse::ui;  // GUI, cursor and sprite.
    const bool is_linear = setting(importer["mipmaps"], "sRGBTexture") == 0;
    return is_linear || type == 10 ? TextureUse::data : TextureUse::color;
}

std::optional<ImportSettings> read_unity(const FileData& file) {
    // Unity writes every setting before the outlines of the sprites, which can be a hundred times as long.
    const std::string_view whole = file.text();
    const std::size_t sprites = whole.find("  spriteSheet:");
    const bool starts_line = sprites != std::string_view::npos && whole.find_last_of("\r\n", sprites) + 1 == sprites;
    const std::string_view text = starts_line ? whole.substr(0, sprites) : whole;
    refuse_if_long(text, file);
    // yaml-cpp does not take a carriage return alone as the end of a line.
    std::string lines(text);
    if (lines.find('\n') == std::string::npos) std::ranges::replace(lines, '\r', '\n');
    const YAML::Node root = YAML::Load(lines);
    if (!root.IsMap()) throw InputError({file.path}, "is empty, or is not a Unity .meta file");
    if (!root["TextureImporter"]) return std::nullopt;
    const YAML::Node importer = root["TextureImporter"];
    ImportSettings settings{.file = file.path, .use = unity_use(importer)};
    if (const std::optional<int> mips = setting(importer["mipmaps"], "enableMipMap")) settings.mips = *mips != 0;
    settings.drops_alpha = setting(importer, "alphaUsage") == 0;
    settings.cpu_copy = setting(importer, "isReadable") == 1;
    settings.trilinear = setting(importer["textureSettings"], "filterMode") == 2;
    settings.anisotropy = std::clamp(setting(importer["textureSettings"], "aniso").value_or(1), 1, 16);
    settings.rounding = static_cast<PowerOfTwo>(std::clamp(setting(importer, "nPOTScale").value_or(0), 0, 3));

    for (const char* list : {"platformSettings", "buildTargetSettings"}) {
        if (importer[list] && importer[list].size() > max_platforms)
            throw InputError({file.path}, "is past the limit of " + with_commas(max_platforms) + " platforms");
        for (const YAML::Node& node : importer[list]) {
            std::string target = lower_case(node["buildTarget"].as<std::string>());
            if (target == "defaulttextureplatform")
                target.clear();
            else if (setting(node, "overridden") == 0)
                continue;
            settings.platforms.push_back(unity_platform(node, target == "iphone" ? "ios" : target, file.path));
        }
    }
    // Before Unity 5.5 the default stood in the importer itself. A platform's first entry is the one that applies.
    if (std::ranges::count(settings.platforms, "", &PlatformImport::platform) == 0)
        settings.platforms.push_back(unity_platform(importer, "", file.path));
    return settings;
}

/// The `key=value` lines of a Godot configuration file. No key that we read appears in two sections.
class GodotValues {
public:
    explicit GodotValues(const FileData& file) : path_(file.path) {
        std::string_view rest = without_byte_order_mark(file.text());
        for (int line = 1; !rest.empty(); ++line) {
            const std::string_view text = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(text.size());
            rest.remove_prefix(std::min<std::size_t>(rest.starts_with("\r\n") ? 2 : 1, rest.size()));
            if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
                values_[trimmed(text.substr(0, equals))] = {trimmed(text.substr(equals + 1)), line};
        }
    }

    [[nodiscard]] std::string_view text(std::string_view key) const {
        const auto found = values_.find(key);
        return found == values_.end() ? "" : found->second.first;
    }
    /// Of the first of the two keys that is there: Godot 4's, then Godot 3's. False is 0, as is a missing key.
    [[nodiscard]] std::uint32_t number(std::string_view key, std::string_view old_key = {}) const {
        if (!values_.contains(key)) key = old_key;
        const std::string_view value = text(key);
        if (value.empty() || value == "false" || value == "true") return value == "true" ? 1 : 0;
        const std::optional<std::uint32_t> parsed = to_number<std::uint32_t>(value);
        if (!parsed) throw InputError({path_, values_.at(key).second}, std::string(key) + " should be a whole number");
        return *parsed;
    }

private:
    std::string path_;
    std::map<std::string_view, std::pair<std::string_view, int>> values_;
};

std::optional<ImportSettings> read_godot(const FileData& file) {
    refuse_if_long(file.text(), file);
    const GodotValues values(file);
    if (values.text("importer").empty()) throw InputError({file.path}, "is empty, or is not a Godot .import file");
    if (values.text("importer") != "\"texture\"") return std::nullopt;
    if (values.text("compress/mode").empty()) throw InputError({file.path}, "is cut off: it has no compress/mode");
    ImportSettings settings{.file = file.path, .mips = values.number("mipmaps/generate", "flags/mipmaps") != 0};
    const bool is_normal_map = values.number("compress/normal_map") == 1;
    if (is_normal_map) settings.use = TextureUse::normal;
    const std::uint32_t limit = values.number("process/size_limit", "size_limit");
    const std::uint32_t mode = values.number("compress/mode");
    const bool high_quality = values.number("compress/high_quality") != 0;

    const auto add = [&](const char* platform, const char* plain, const char* normal, const char* best) {
        PlatformImport import{platform, limit > 0 ? limit : std::numeric_limits<std::uint32_t>::max()};
        import.format_adapts = true;
        const char* usual = is_normal_map ? normal : plain;
        if (mode == 2) import.format = texture_format(high_quality ? best : usual);
        if (mode == 4) import.format = texture_format("basis-uastc");
        import.uncompressed = !import.format;  // "Lossless" and "Lossy" shrink only the file.
        settings.platforms.push_back(std::move(import));
    };
    add("", "etc2-rgb", "eac-rg11", "astc-4x4");
    add("standalone", "bc1", "bc5", "bc7");
    return settings;
}

}  // namespace

std::optional<ImportSettings> read_engine_import(const std::string& texture, const FileSource& files) {
    if (const std::string path = texture + ".meta"; files.exists(path)) {
        try {
            if (std::optional<ImportSettings> settings = read_unity(files.read(path))) return settings;
        } catch (const YAML::Exception& error) {
            throw InputError({path, error.mark.line + 1}, "is not a Unity .meta file that can be read: " + error.msg);
        }
    }
    if (const std::string path = texture + ".import"; files.exists(path)) return read_godot(files.read(path));
    return std::nullopt;
}

}  // namespace drawcost::inline importers
