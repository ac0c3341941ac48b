// The rules are those of Godot 4.6's editor/import/resource_importer_texture.cpp and
// resource_importer_layered_texture.cpp.
#include "estimator/import/image/engines/godot_texture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "estimator/import/engine/godot/text_format.h"
#include "estimator/import/engine/project.h"
#include "estimator/import/image/engines/source_pixels.h"

namespace drawcost::inline importers {
namespace {

enum Mode : std::uint8_t { lossless, lossy, vram_compressed, vram_uncompressed, basis_universal };

class Importer {
public:
    Importer(const FileData& image, const TextureInfo& info, Value values, std::string file)
        : image_(image),
          info_(info),
          values_(std::move(values)),
          settings_{.engine = Engine::godot, .file = std::move(file)} {}

    ImportSettings settings() && {
        settings_.mips = number("mipmaps/generate", "flags/mipmaps") != 0;
        settings_.trilinear = true;
        if (number("compress/normal_map") == 1) settings_.use = TextureUse::normal;
        read_shape();
        const std::uint32_t limit = number("process/size_limit", "size_limit");
        for (const bool is_desktop : {false, true})
            settings_.platforms.push_back({is_desktop ? "standalone" : "",
                                           limit > 0 ? limit : std::numeric_limits<std::uint32_t>::max(),
                                           texture_format(format(is_desktop))});
        return std::move(settings_);
    }

private:
    /// `old_key` is Godot 3's.
    [[nodiscard]] std::uint32_t number(const std::string& key, const std::string& old_key = {},
                                       std::uint32_t usual = 0) const {
        const Value& value = values_.either("params/" + key, "params/" + old_key);
        if (!value) return usual;
        if (value.kind != Value::Kind::number || value.scalar < 0 || value.scalar > 1e9 ||
            value.scalar != std::floor(value.scalar))
            throw InputError({settings_.file, value.line}, key + " should be a whole number");
        return static_cast<std::uint32_t>(value.scalar);
    }

    void read_shape() {
        const std::string& importer = values_["remap/importer"].text;
        if (importer == "2d_array_texture" || importer == "3d_texture") {
            settings_.slices = {importer == "3d_texture" ? TextureShape::volume : TextureShape::array,
                                number("slices/horizontal", {}, 8), number("slices/vertical", {}, 8)};
        } else if (importer.starts_with("cubemap")) {
            constexpr std::array<std::uint32_t, 4> columns{1, 2, 3, 6};
            const std::uint32_t across = columns.at(std::min(number("slices/arrangement", {}, 1), 3U));
            settings_.slices = {TextureShape::cube, across, 6 / across};
            if (importer == "cubemap_array_texture")
                (number("slices/layout", {}, 1) == 0 ? settings_.slices.columns : settings_.slices.rows) *=
                    std::clamp(number("slices/amount"), 1U, 1024U);
        }
    }

    /// Godot loads 16-bit PNGs and palettes as eight bits a channel.
    [[nodiscard]] std::string_view plain_format() const {
        const TextureFormat& source = info_.layout.format;
        if (source.hdr && info_.container == "exr" && source.channels == 4 && !info_.has_alpha)
            return source.name == "rgba32f" ? "rgb32f" : "rgb16f";
        if (source.hdr) return info_.container == "hdr" ? "rgb9e5" : source.name;
        if (source.channels <= 2 && info_.container == "png") return info_.has_alpha ? "la8" : "r8";
        return info_.has_alpha ? "rgba8" : "rgb8";
    }

    [[nodiscard]] std::string_view format(bool is_desktop) {
        const std::uint32_t mode = number("compress/mode");
        if (mode == basis_universal) return "basis-uastc";
        if (mode != vram_compressed) return plain_format();
        if (info_.layout.format.hdr) {
            const std::uint32_t when = number("compress/hdr_compression", {}, 1);
            if (when == 0 || (when == 1 && uses_alpha(image_, info_, settings_))) return "rgb9e5";
            return is_desktop ? "bc6h" : "astc-4x4-hdr";
        }
        if (number("compress/high_quality") != 0) return is_desktop ? "bc7" : "astc-4x4";
        if (settings_.use == TextureUse::normal) return is_desktop ? "bc5" : "eac-rg11";
        if (uses_alpha(image_, info_, settings_)) return is_desktop ? "bc3" : "etc2-rgba";
        return is_desktop ? "bc1" : "etc2-rgb";
    }

    const FileData& image_;
    const TextureInfo& info_;
    Value values_;
    ImportSettings settings_;
};

/// The editor compresses a texture, and gives it mipmaps, when it first sees it in 3D.
Value usual_values(bool is_in_world, TextureUse use) {
    Value values;
    values.add("params/compress/mode", Value::of_number(is_in_world ? vram_compressed : lossless));
    values.add("params/mipmaps/generate", Value::of_number(is_in_world ? 1 : 0));
    values.add("params/compress/normal_map", Value::of_number(use == TextureUse::normal ? 1 : 0));
    return values;
}

}  // namespace

std::optional<ImportSettings> read_godot_texture(const FileData& image, TextureInfo& info, const FileSource& files) {
    const Drawn drawn = use_of_file(image.path, files).drawn;
    const std::string path = image.path + ".import";
    Value values = usual_values(drawn == Drawn::world, TextureUse::color);
    if (files.exists(path)) {
        const FileData file = files.read(path);
        refuse_long_settings(file.text(), path);
        values = godot::read_settings_file(file);
        const std::string& importer = values["remap/importer"].text;
        if (importer.empty()) throw InputError({path}, "is empty, or is not a Godot .import file");
        if (!importer.ends_with("texture")) return std::nullopt;
        if (!values["params/compress/mode"]) throw InputError({path}, "is cut off: it has no compress/mode");
    }
    if (const double scale = std::clamp(values["params/svg/scale"].number(1), 0.001, 100.0); info.container == "svg")
        for (std::uint32_t* side : {&info.layout.width, &info.layout.height})
            *side = static_cast<std::uint32_t>(std::max(std::round(*side * scale), 1.0));
    // The editor turns this off when it first sees the texture in 3D.
    const bool is_never_in_3d = drawn == Drawn::unknown && values["params/detect_3d/compress_to"].number(0) != 0 &&
                                values["params/mipmaps/generate"].number(0) == 0;
    ImportSettings settings = Importer(image, info, std::move(values), path).settings();
    if (!settings.use && (drawn == Drawn::flat || is_never_in_3d)) settings.use = TextureUse::ui;
    return settings;
}

ImportSettings godot_model_texture(const FileData& image, const TextureInfo& info, TextureUse use) {
    return Importer(image, info, usual_values(true, use), image.path).settings();
}

}  // namespace drawcost::inline importers
