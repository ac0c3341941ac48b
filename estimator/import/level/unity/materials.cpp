#include "estimator/import/level/unity/materials.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/files/path.h"
#include "estimator/import/image/read_image.h"
#include "estimator/import/shader/import_shader.h"

namespace drawcost::unity {
namespace {

enum class Family : std::uint8_t { other, lit, simply_lit, unlit, blended };

/// By the GUIDs of URP's and TextMesh Pro's shaders, and the file IDs of the built-in ones.
Family family_of(const Material& material) {
    const std::string& guid = material.shader["guid"].text;
    const int id = material.shader["fileID"].integer();
    if (guid.empty() || guid == "933532a4fcc9baf4fa0491de14d08ed7" || guid == "69c1f799e772cb6438f56c23efccb782")
        return Family::lit;
    if (guid == "8d2bb70cbf9db8d4da26e15b26e74248") return Family::simply_lit;
    if (guid == "650dd9526735d5b46b79224bc6e94025" || guid == "0406db5a14f94604a8c57ccfbc9f3b46" ||
        guid == "0ca6dca7396eb48e5849247ffd444914")
        return Family::unlit;
    if (guid == "e260cfa7296ee7642b167f1eb5be5023" || guid == "13c02b14c4d048fa9653293d54f6e0e1")
        return Family::blended;
    if (!is_built_in(material.shader)) return Family::other;
    if (id == 45 || id == 46 || id == 47) return Family::lit;
    if (id == 211 || id == 10751 || id == 10752 || id == 10755) return Family::unlit;
    const bool is_blended =
        (id >= 200 && id < 210) || (id >= 10720 && id <= 10723) || id == 10750 || id == 10753 || id == 10770;
    return is_blended ? Family::blended : Family::simply_lit;
}

/// Each sampler of the stand-in, the macro that uses it, and the properties that fill it.
struct Slot {
    const char* sampler;
    const char* macro;
    std::array<const char*, 2> properties;
};
constexpr std::array<Slot, 5> slots{{{"base_map", "BASE_MAP", {"_BaseMap", "_MainTex"}},
                                     {"normal_map", "NORMAL_MAP", {"_BumpMap", "_NormalMap"}},
                                     {"metal_map", "METAL_MAP", {"_MetallicGlossMap", "_SpecGlossMap"}},
                                     {"glow_map", "GLOW_MAP", {"_EmissionMap", ""}},
                                     {"occlusion_map", "OCCLUSION_MAP", {"_OcclusionMap", ""}}}};

const Value* texture_in(const Material& material, const Slot& slot) {
    for (const char* property : slot.properties)
        if (const auto found = material.textures.find(property); found != material.textures.end())
            return &found->second;
    return nullptr;
}

bool has_hint(const ShaderModule& module, std::string_view start) {
    const auto hints = module.hints.find("");
    return hints != module.hints.end() &&
           std::ranges::any_of(hints->second, [&](const std::string& hint) { return hint.starts_with(start); });
}

TextureBinding reflection_probe() {
    TextureBinding probe = plain_texture("a reflection probe", glm::vec4(0.3F), {128, 128}, "rgba8", true);
    probe.layout.faces = 6;
    return probe;
}

void blend(DrawSettings& settings) {
    settings.blend = true;
    settings.depth_write = false;
}

}  // namespace

bool has_stand_in(const Material& material) { return family_of(material) != Family::other; }

Modules stand_in_for(const Material& material, const Lighting& lighting, bool has_soft_shadows, Api api) {
    const Family family = family_of(material);
    constexpr int most_lamps = 8;
    std::vector<std::string> defines;
    if (family != Family::unlit && family != Family::blended) {
        defines = {"LIT", fmt::format("LAMPS={}", std::min(lighting.lamps, most_lamps))};
        if (lighting.has_shadows) defines.emplace_back(has_soft_shadows ? "SHADOW_TAPS=4" : "SHADOW_TAPS=1");
        if (family != Family::simply_lit) defines.emplace_back("REFLECTS");
        for (const Slot& slot : std::span(slots).subspan(1))
            if (texture_in(material, slot)) defines.emplace_back(slot.macro);
    }
    if (material.keywords.contains("_ALPHATEST_ON")) defines.emplace_back("CUTOUT");
    return compile_own_shader("engine:stand-in", std::string(level_shader("unity/stand_in.glsl")),
                              {.defines = std::move(defines), .api = api});
}

std::optional<TextureBinding> Materials::texture(const Value& reference, const SourceLocation& where) {
    const std::string path = assets_.path_of(reference, where);
    if (path.empty()) return std::nullopt;
    if (const auto known = textures_.find(path); known != textures_.end()) return known->second;
    TextureBinding binding = plain_texture(path, std::nullopt, {1024, 1024});
    std::vector<Assumption> guesses;
    try {
        if (has_image_extension(path)) binding = request_.assets.texture(path, guesses);
    } catch (const InputError& error) {
        builder_.omit("these textures cannot be read", std::string(last_part(path)), error.where());
    }
    for (const Assumption& guess : guesses)
        if (guess.is_omission) note_once(builder_.frame.assumptions, guess);
    const Value& sampling = assets_.importer(path)["textureSettings"];
    const int filter = sampling["filterMode"].integer(1);
    binding.sampler.filter = filter == 2 ? FilterMode::trilinear : FilterMode::bilinear;
    if (filter == 0) binding.sampler.filter = FilterMode::nearest;
    // The quality level turns it off, leaves it to each texture, or forces it to 9 or more.
    const int mode = pipeline_.quality["anisotropicTextures"].integer(1);
    const int own = std::clamp(sampling["aniso"].integer(1), 0, 16);
    if (mode > 0 && own > 0 && filter != 0) binding.sampler.anisotropy = std::max(own, mode == 2 ? 9 : 1);
    return textures_[path] = std::move(binding);
}

Look Materials::plain(const std::string& name, const Value& picture, const SourceLocation& where) {
    Material material{.name = name};
    material.shader.add("guid", Value::of_text("e260cfa7296ee7642b167f1eb5be5023"));
    material.textures["_MainTex"] = picture;
    return with_stand_in(material, {}, where);
}

Look Materials::with_stand_in(const Material& material, const Lighting& lighting, const SourceLocation& where) {
    DrawSettings settings =
        settings_of(stand_in_for(material, lighting, pipeline_.has_soft_shadows(), builder_.frame.api));
    for (const Slot& slot : slots) {
        const Value* reference = texture_in(material, slot);
        settings.textures[slot.sampler] = (reference ? texture(*reference, where) : std::nullopt)
                                              .value_or(plain_texture("Unity's white texture", glm::vec4(1)));
    }
    settings.textures["reflections"] = reflection_probe();
    if (shadow_map && lighting.has_shadows) settings.textures["shadow_map"].attachment = shadow_map;
    const std::string tiling = material.textures.contains("_BaseMap") ? "_BaseMap_ST." : "_MainTex_ST.";
    give(settings, "tiling", {material.number(tiling + 'x', 1), material.number(tiling + 'y', 1), 0, 0});
    const std::vector<double> ambient(16, 0.1);
    for (const char* name : {"harmonics_linear", "harmonics_square"}) give(settings, name, ambient);
    give(settings, "tint", {1, 1, 1, 1});
    give(settings, "finish",
         {material.number("_Metallic"), material.number("_Smoothness", 0.5), 0.0005, material.number("_Cutoff", 0.5)});
    constexpr int last_opaque_queue = 2500;
    const bool is_flat = family_of(material) == Family::blended;
    settings.blend = false;
    if (is_flat || material.queue > last_opaque_queue) blend(settings);
    settings.cull = is_flat || material.number("_Cull", 2) == 0 ? CullMode::none : CullMode::back;
    Look look{material.name, where, {settings}, std::nullopt, material.allows_instancing};
    if (settings.blend == false)
        look.shadow = material.keywords.contains("_ALPHATEST_ON") ? settings : DrawSettings{.cull = settings.cull};
    return look;
}

Modules Materials::compile(const Material& material, const std::string& shader, const Lighting& lighting) {
    if (shader.empty() || uncompiled_.contains(shader)) return {};
    std::set<std::string> keywords = pipeline_.keywords(lighting.has_shadows, lighting.lamps > 0);
    keywords.insert({fog_keyword, lighting.has_lightmap ? "LIGHTMAP_ON" : "_"});
    ShaderImportOptions options{.defines = request_.defines,
                                .api = builder_.frame.api,
                                .platform = pipeline_.platform,
                                .engine = request_.target.engine};
    options.engine["keywords"] = fmt::format("{}", fmt::join(keywords, " "));
    options.engine["materials"] = material.path;
    // Most of a project's materials come to the same programs and state.
    std::string key =
        fmt::format("{}|{}|{}|{}", shader, options.engine["keywords"], material.keywords, material.disabled_passes);
    for (const auto& [name, value] : material.numbers)
        if (std::ranges::any_of(std::array{"Blend", "Cull", "ZWrite", "ZTest"},
                                [&](const char* word) { return name.find(word) != std::string::npos; }))
            key += fmt::format("|{}={}", name, value);
    if (const auto known = compiled_.find(key); known != compiled_.end()) return known->second;
    try {
        return compiled_[key] = request_.assets.shader(shader, options);
    } catch (const InputError& error) {
        if (error.kind() != ErrorKind::unsupported) throw;
        uncompiled_.insert(shader);
        if (!has_stand_in(material))
            builder_.omit("these shaders are not priced, and a lit one stands in", std::string(last_part(shader)),
                          {shader});
        return {};
    }
}

DrawSettings Materials::bind(const Modules& modules, const Material& material, const Lighting& lighting) {
    DrawSettings settings = settings_of(modules);
    const ShaderModule& module = *modules.back();
    for (const auto& [name, hints] : module.hints) {
        if (name.empty()) continue;
        const auto own = material.textures.find(name);
        const glm::vec4 unset =
            hints.front() == "bump" ? glm::vec4(0.5F, 0.5F, 1, 1) : glm::vec4(hints.front() == "black" ? 0 : 1);
        settings.textures[name] =
            (own == material.textures.end() ? std::nullopt : texture(own->second, {material.path}))
                .value_or(plain_texture("Unity's default texture", unset));
        give(settings, name + "_ST",
             {material.number(name + "_ST.x", 1), material.number(name + "_ST.y", 1), material.number(name + "_ST.z"),
              material.number(name + "_ST.w")});
    }
    std::map<std::string, std::vector<double>> values;
    for (const auto& [name, usual] : module.uniform_defaults)
        values[name.substr(0, name.find('.'))].push_back(material.number(name, usual));
    for (auto& [name, lanes] : values) {
        if (lanes.size() == 4) std::ranges::rotate(lanes, lanes.begin() + 1);  // By name, w comes first.
        give(settings, name, lanes, true);
    }
    const std::array<double, 4> lamps{static_cast<double>(lighting.lamps), static_cast<double>(lighting.lamps), 1, 0};
    for (const char* name : {"_AdditionalLightsCount", "unity_LightData"}) give(settings, name, lamps, true);
    for (const char* name : {"_MainLightShadowmapTexture", "_ShadowMapTexture"})
        if (shadow_map && lighting.has_shadows) settings.textures[name].attachment = shadow_map;
    settings.textures["unity_SpecCube0"] = reflection_probe();
    return settings;
}

const Look& Materials::look(const Value& reference, const Lighting& lighting, const SourceLocation& where) {
    std::string path = reference["path"] ? reference["path"].text : assets_.path_of(reference, where);
    if (extension_of(path) != ".mat") path.clear();  // A model's or a font's own.
    if (const auto known = looks_.find({path, lighting}); known != looks_.end()) return known->second;
    const Material usual{.name = "default material"};
    const Material& material = path.empty() ? usual : assets_.material(path);
    const std::string shader = file_named_by(material.shader, assets_.project, assets_.files);
    const Modules modules = compile(material, shader, lighting);
    if (modules.empty()) {
        if (has_stand_in(material))
            builder_.assume("stand-in",
                            "Unity's own shaders are priced by a stand-in with the same features, where their source "
                            "is not at hand");
        else if (shader.empty())
            builder_.omit(
                "the shaders of these materials are not in the project or in Library/PackageCache, and a lit one "
                "stands in",
                material.name, {path});
        return looks_[{path, lighting}] =
                   with_stand_in(material, lighting, path.empty() ? where : SourceLocation{path});
    }
    Look look{.name = material.name, .where = {path}, .allows_instancing = material.allows_instancing};
    for (auto first = modules.begin(); first != modules.end();) {
        const auto last =
            std::find_if(first, modules.end(), [&](const auto& module) { return module->pass != (*first)->pass; });
        const ShaderModule& pass = **first;
        DrawSettings settings = bind({std::exchange(first, last), last}, material, lighting);
        grabs_screen = grabs_screen || has_hint(pass, "grabpass");
        if (has_hint(pass, "lightmode=shadowcaster"))
            look.shadow = std::move(settings);
        else if (has_hint(pass, "lightmode=forwardadd"))
            look.passes.insert(look.passes.end(), static_cast<std::size_t>(lighting.lamps), settings);
        else if (!has_hint(pass, "lightmode=depthonly") && (look.passes.empty() || !pipeline_.is_scriptable()))
            look.passes.push_back(std::move(settings));
    }
    return looks_[{path, lighting}] = std::move(look);
}

}  // namespace drawcost::unity
