#include "estimator/import/level/godot/materials.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>

#include <fmt/format.h>

#include "base/text/text.h"
#include "estimator/import/level/godot/standard_material.h"
#include "estimator/import/shader/godot/resources.h"
#include "estimator/import/shader/import_shader.h"

namespace drawcost::godot {
namespace {

using Hints = std::vector<std::string>;

bool has(const Hints& hints, std::string_view hint) { return std::ranges::count(hints, hint) > 0; }
bool has_part(const Hints& hints, std::string_view part) {
    return std::ranges::any_of(hints, [&](const std::string& hint) { return hint.find(part) != std::string::npos; });
}

std::size_t scalars_in(const Hints& hints) {
    std::size_t scalars = 1;
    std::size_t count = 1;
    for (const std::string& hint : hints) {
        const std::string_view stem = trimmed(hint, "234");
        const auto side = static_cast<std::size_t>(hint.back() - '0');
        if (stem.size() + 1 == hint.size() && stem.size() <= 4 && stem.ends_with("vec")) scalars = side;
        if (stem.size() + 1 == hint.size() && stem == "mat") scalars = side * side;
        if (hint.starts_with('[')) count = to_number<std::uint16_t>(hint.substr(1)).value_or(1);
    }
    return scalars * count;
}

std::vector<double> default_value(const ShaderModule& module, const std::string& name) {
    if (const auto whole = module.uniform_defaults.find(name); whole != module.uniform_defaults.end())
        return {whole->second};
    std::vector<double> numbers;
    for (const char lane : std::string_view("xyzw"))
        if (const auto part = module.uniform_defaults.find(name + '.' + lane); part != module.uniform_defaults.end())
            numbers.push_back(part->second);
    return numbers.empty() ? std::vector{0.0} : numbers;
}

}  // namespace

bool has_mode(const Modules& modules, std::string_view mode) { return has(modules.back()->hints.at(""), mode); }

std::vector<std::string> uniforms_with(const Modules& modules, std::string_view hint) {
    std::vector<std::string> names;
    for (const auto& [name, hints] : modules.back()->hints)
        if (has(hints, hint)) names.push_back(name);
    return names;
}

std::vector<double> uniform_value(const Value& value, const Hints& hints) {
    std::vector<double> numbers = value.kind == Value::Kind::number ? std::vector{value.number()} : value.numbers;
    for (const Value& item : value.items) {
        const std::vector<double> own = item.kind == Value::Kind::number ? std::vector{item.number()} : item.numbers;
        numbers.insert(numbers.end(), own.begin(), own.end());
    }
    if (!numbers.empty()) numbers.resize(scalars_in(hints));
    return numbers;
}

const Value& parameter(const Asset& material, const std::string& uniform) {
    return material[material.type() == "ShaderMaterial" ? "shader_parameter/" + uniform : uniform];
}

Materials::Materials(const LevelRequest& request, Library& library, const ProjectSettings& settings,
                     FrameBuilder& builder)
    : request_(request), library_(library), settings_(settings), builder_(builder) {}

Modules Materials::compile(const Asset& material, std::string_view usual_type, const ShaderImportOptions& options) {
    if (const Asset shader = library_.find(material["shader"]);
        shader && (shader.type() != "Shader" || shader["code"])) {
        try {
            const FileData text =
                shader.resource
                    ? FileData::from_text(shader.path, shader_text(library_.file(shader.path), *shader.resource))
                    : library_.files().read(shader.path);
            Modules own;
            for (ShaderModule& module : import_godot_shader(text, options, library_.files()).modules)
                own.push_back(std::make_shared<const ShaderModule>(std::move(module)));
            const std::string_view wanted = usual_type == "CanvasItemMaterial" ? "canvas_item" : "spatial";
            const bool is_drawn = usual_type == "CanvasItemMaterial" || usual_type == "StandardMaterial3D";
            if (!own.empty() && (is_drawn ? has_mode(own, wanted)
                                          : has_mode(own, usual_type.ends_with("SkyMaterial") ? "sky" : "particles")))
                return own;
        } catch (const InputError& error) {
            if (error.kind() != ErrorKind::unsupported) throw;
            builder_.omit("these shaders are not priced, and Godot's default stands in", error.what(), error.where());
        }
    }
    const bool suits = material.type() == usual_type ||
                       (is_standard_material(material.type()) && is_standard_material(usual_type)) ||
                       (material.type().ends_with("SkyMaterial") && usual_type.ends_with("SkyMaterial"));
    return compile_own_shader(fmt::format("engine:{}", suits ? material.type() : usual_type),
                              standard_shader(suits ? material : Asset(), usual_type), options);
}

const Modules& Materials::modules(const Asset& material, std::string_view usual_type,
                                  std::vector<std::string> defines) {
    const Asset shader = library_.find(material["shader"]);
    const Asset& owner = shader ? shader : material;
    defines.insert(defines.end(), request_.defines.begin(), request_.defines.end());
    Modules& known = modules_[{owner.path, owner.resource, usual_type, defines}];
    if (known.empty())
        known = compile(
            material, usual_type,
            {.defines = std::move(defines), .api = is_compatibility ? Api::gles : Api::vulkan, .dialect = "godot"});
    return known;
}

std::optional<TextureBinding> Materials::made_texture(const Asset& asset) {
    const std::string_view type = asset.type();
    const auto sized = [&](int width, int height, bool mips) {
        return plain_texture(asset.name(), std::nullopt,
                             {asset["width"].integer(width), asset["height"].integer(height)},
                             type.starts_with("Curve") ? "r32f" : "rgba8", mips);
    };
    if (type == "AtlasTexture" || type == "CanvasTexture")
        return texture(asset[type == "AtlasTexture" ? "atlas" : "diffuse_texture"]);
    if (type.starts_with("NoiseTexture")) return sized(512, 512, asset["generate_mipmaps"].flag(true));
    if (type == "GradientTexture1D" || type.starts_with("Curve")) return sized(256, 1, false);
    if (type == "GradientTexture2D") return sized(64, 64, false);
    const Value& image = library_.find(asset["image"])["data"];
    return sized(image["width"].integer(512), image["height"].integer(512), image["mipmaps"].flag());
}

std::optional<TextureBinding> Materials::texture(const Value& reference) {
    const Asset asset = library_.find(reference);
    if (!asset) return std::nullopt;
    const auto [known, is_new] = textures_.try_emplace({asset.path, asset.resource});
    if (!is_new) return known->second;
    if (asset.image)
        return known->second = asset.image->error ? std::nullopt : std::optional(request_.assets.texture(*asset.image));
    std::vector<Assumption> guesses;
    try {
        known->second = asset.resource ? made_texture(asset) : request_.assets.texture(asset.path, guesses);
    } catch (const InputError& error) {
        builder_.omit("these textures cannot be read", asset.name(), error.where());
    }
    for (const Assumption& guess : guesses)
        if (guess.is_omission) note_once(builder_.frame.assumptions, guess);
    return known->second;
}

glm::vec2 Materials::texture_size(const Value& reference) {
    const glm::vec4 region = library_.find(reference)["region"].vec4();
    if (region.z > 0) return {region.z, region.w};
    const std::optional<TextureBinding> binding = texture(reference);
    return binding ? glm::vec2(binding->layout.width, binding->layout.height) : glm::vec2(0);
}

TextureBinding Materials::sampler(const Value& value, const Hints& hints, const Asset& material) {
    glm::vec4 unset(has_part(hints, "black") || has_part(hints, "transparent") ? 0 : 1);
    if (has(hints, "hint_normal")) unset = {0.5F, 0.5F, 1, 1};
    TextureBinding binding = texture(value).value_or(plain_texture("Godot's default texture", unset, {4, 4}));
    // By BaseMaterial3D.TextureFilter, whose odd numbers are linear.
    const int filter = material["texture_filter"].integer(3);
    const bool is_nearest = has_part(hints, "filter_nearest") || filter % 2 == 0;
    const bool has_mips = has_part(hints, "filter_") ? has_part(hints, "mipmap") : filter >= 2;
    binding.sampler.filter = has_mips ? FilterMode::trilinear : FilterMode::bilinear;
    if (is_nearest) binding.sampler.filter = FilterMode::nearest;
    if (!has_mips) binding.sampler.mips = false;
    if (has_part(hints, "anisotropic") || filter >= 4)
        binding.sampler.anisotropy =
            1 << std::clamp(settings_["rendering/textures/default_filters/anisotropic_filtering_level"].integer(2), 0,
                            4);
    if (has(hints, "repeat_disable") || !material["texture_repeat"].flag(true))
        binding.sampler.wrap = {WrapMode::clamp, WrapMode::clamp, WrapMode::clamp};
    binding.sampler.srgb = has(hints, "source_color") && !is_compatibility && !binding.layout.format.hdr;
    return binding;
}

DrawSettings Materials::settings(const Asset& material, const Modules& modules) {
    DrawSettings settings = settings_of(modules);
    const ShaderModule& module = *modules.back();
    for (const auto& [name, hints] : module.hints) {
        if (name.empty() || has(hints, "hint_screen_texture") || has(hints, "hint_depth_texture")) continue;
        const Value& value =
            has(hints, "global") ? settings_["shader_globals/" + name]["value"] : parameter(material, name);
        if (has_part(hints, "sampler")) {
            settings.textures[name] = sampler(value, hints, material);
            continue;
        }
        std::vector<double> numbers = uniform_value(value, hints);
        if (numbers.empty()) numbers = default_value(module, name);
        if (has(hints, "source_color") && !is_compatibility && !has_mode(modules, "canvas_item"))
            for (double& channel : std::span(numbers).first(std::min<std::size_t>(numbers.size(), 3)))
                channel = std::pow(std::max(channel, 0.0), 2.2);
        give(settings, name, numbers, material.type() == "ShaderMaterial");
    }
    return settings;
}

}  // namespace drawcost::godot
