#include <fmt/core.h>

#include <cmath>
#include <map>

#include "estimator/import/image/engine_import.h"
#include "estimator/import/image/read_image.h"
#include "estimator/import/model/gltf.h"
#include "estimator/import/model/gltf_claims.h"
#include "estimator/import/model/linked_files.h"
#include "estimator/platform/path_text.h"

namespace drawcost {
namespace {

Wrap wrap_of(const JsonValue& mode) {
    if (mode.count(0) == 33071) return Wrap::clamp;
    return mode.count(0) == 33648 ? Wrap::mirror : Wrap::repeat;
}

/// The numbers are OpenGL's: NEAREST 9728, LINEAR 9729, then the four X_MIPMAP_Y from 9984.
Sampler sampler_of(const JsonValue& json) {
    const std::uint64_t minify = json["minFilter"].count(9987);
    Sampler sampler{.magnify = json["magFilter"].count(0) == 9728 ? Filter::nearest : Filter::linear,
                    .minify = minify % 2 == 0 ? Filter::nearest : Filter::linear,
                    .wrap_u = wrap_of(json["wrapS"]),
                    .wrap_v = wrap_of(json["wrapT"])};
    if (minify < 9986) sampler.mip = minify < 9984 ? MipFilter::none : MipFilter::nearest;
    return sampler;
}

UvTransform transform_of(const JsonValue& json) {
    std::array<float, 2> offset{0, 0};
    std::array<float, 2> scale{1, 1};
    json["offset"].reals(offset);
    json["scale"].reals(scale);
    const float cosine = std::cos(json["rotation"].real(0));
    const float sine = std::sin(json["rotation"].real(0));
    return {glm::vec2(cosine, -sine) * scale[0], glm::vec2(sine, cosine) * scale[1], {offset[0], offset[1]}};
}

TextureRole role_of(std::string_view slot) {
    if (slot == "baseColorTexture" || slot == "diffuseTexture") return TextureRole::base_color;
    if (slot == "metallicRoughnessTexture" || slot == "specularGlossinessTexture")
        return TextureRole::metallic_roughness;
    if (slot == "normalTexture") return TextureRole::normal;
    if (slot == "occlusionTexture") return TextureRole::occlusion;
    return slot == "emissiveTexture" ? TextureRole::emissive : TextureRole::other;
}

TextureUse use_of(std::string_view slot, TextureRole role) {
    if (role == TextureRole::normal || slot.ends_with("NormalTexture")) return TextureUse::normal;
    if (role == TextureRole::base_color || role == TextureRole::emissive || slot.ends_with("ColorTexture"))
        return TextureUse::color;
    return TextureUse::data;
}

class MaterialReader {
public:
    MaterialReader(GltfData& data, Scene& scene) : data_(&data), scene_(&scene), root_(data.root()) {}

    Material read(const JsonValue& json) {
        Material material{.name = name_of(json),
                          .alpha_cutoff = json["alphaCutoff"].real(0.5F),
                          .double_sided = json["doubleSided"].flag(),
                          .unlit = static_cast<bool>(json["extensions"]["KHR_materials_unlit"])};
        if (json["alphaMode"].text() == "MASK") material.alpha_mode = AlphaMode::mask;
        if (json["alphaMode"].text() == "BLEND") material.alpha_mode = AlphaMode::blend;

        // Beside specular-glossiness, the metallic-roughness values are only a fallback.
        const JsonValue glossy = json["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        std::array<float, 4> color{1, 1, 1, 1};
        (glossy ? glossy["diffuseFactor"] : json["pbrMetallicRoughness"]["baseColorFactor"]).reals(color);
        material.base_color = {color[0], color[1], color[2], color[3]};
        if (!glossy) add_slots(json["pbrMetallicRoughness"], material);
        add_slots(json, material);
        for (const JsonValue& extension : json["extensions"].members()) {
            material.extensions.emplace_back(extension.key());
            if (extension.is_object()) add_slots(extension, material);
        }
        return material;
    }

private:
    /// The core and every material extension name their slots "...Texture".
    void add_slots(const JsonValue& owner, Material& material) {
        for (const JsonValue& info : owner.members()) {
            if (!info.key().ends_with("Texture") || !info.is_object()) continue;
            const JsonValue texture = info["index"].item_of(root_["textures"]);
            const JsonValue source = source_of(texture);
            if (!source) continue;
            const JsonValue transform = info["extensions"]["KHR_texture_transform"];
            const std::uint64_t uv_set = transform["texCoord"].count(info["texCoord"].count(0));
            TextureSlot slot{.role = role_of(info.key()),
                             .name = std::string(info.key()),
                             .uv_set = static_cast<int>(std::min<std::uint64_t>(uv_set, 255)),
                             .transform = transform_of(transform)};
            slot.use = use_of(slot.name, slot.role);
            slot.image = image(source.index_in(root_["images"]), slot.use);
            if (texture["sampler"]) slot.sampler = sampler_of(texture["sampler"].item_of(root_["samplers"]));
            material.textures.push_back(std::move(slot));
            hold_to(data_->limits().texture_slots, "textures in a material",
                    static_cast<double>(material.textures.size()), info);
        }
    }

    /// A loader that knows an extension takes its image, and never the plain fallback.
    static JsonValue source_of(const JsonValue& texture) {
        for (const char* name : {"KHR_texture_basisu", "EXT_texture_astc", "MSFT_texture_dds", "EXT_texture_webp"})
            if (const JsonValue source = texture["extensions"][name]["source"]) return source;
        return texture["source"];
    }

    std::uint32_t image(std::uint32_t index, TextureUse use) {
        const auto [known, is_new] = by_index_.try_emplace(index);
        if (is_new) known->second = find_or_load(index, use);
        // Of several uses, colour comes first, then normals: their settings are the safer ones.
        Image& found = scene_->images[known->second];
        found.use = found.info.import && found.info.import->use ? *found.info.import->use : std::min(found.use, use);
        return known->second;
    }

    std::uint32_t find_or_load(std::uint32_t index, TextureUse use) {
        const JsonValue json = root_["images"].item(index);
        const std::string_view uri = json["uri"].text();
        const bool embedded = uri.empty() || uri.starts_with("data:");
        std::string key = embedded ? std::string(uri) : path_beside(scene_->file, unescape_uri(uri));
        if (uri.empty()) key = "view:" + std::to_string(json["bufferView"].count());
        const auto [known, is_new] = by_source_.try_emplace(key, static_cast<std::uint32_t>(scene_->images.size()));
        if (is_new) {
            // Names need not be unique, so the number leads.
            const std::string name = fmt::format("{}{}{}", index, name_of(json).empty() ? "" : ":", name_of(json));
            scene_->images.push_back(
                {.name = embedded ? scene_->file + "#" + name : key, .embedded = embedded, .use = use});
            load(json, scene_->images.back());
        }
        return known->second;
    }

    void load(const JsonValue& json, Image& image) {
        FileData data;
        if (!json["uri"]) data = data_->buffer_view(json["bufferView"]);
        try {
            if (json["uri"]) data = data_->load_uri(json["uri"].text(), "texture");
        } catch (const InputError& error) {
            image.error = error;
            return;
        }
        if (image.embedded) data.path = image.name;
        image.name = data.path;
        try {
            TextureInfo info = read_image_info(data);
            if (!image.embedded) info.import = read_engine_import(data.path, data_->files());
            image.info = std::move(info);
            image.data = std::move(data);
        } catch (const InputError& error) {
            image.error = InputError({scene_->file}, std::string("its texture ") + error.what());
        }
    }

    GltfData* data_;
    Scene* scene_;
    JsonValue root_;
    /// Places in the scene's images, by the file's own numbers and by where the bytes come from.
    std::map<std::uint32_t, std::uint32_t> by_index_;
    std::map<std::string, std::uint32_t> by_source_;
};

}  // namespace

void read_gltf_materials(GltfData& data, Scene& scene) {
    MaterialReader reader(data, scene);
    for (const JsonValue& json : data.root()["materials"].items()) scene.materials.push_back(reader.read(json));
}

}  // namespace drawcost
