#include "estimator/import/model/fbx/materials.h"

#include <algorithm>
#include <utility>

#include "base/text/names.h"
#include "estimator/import/model/linked_files.h"
#include "estimator/import/model/model_images.h"

namespace drawcost::fbx {
namespace {

/// Each program names a material's inputs in its own way, so they are told by their words. The first match holds.
constexpr auto slot_words = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"tex_global_ tex_brdf_lut", viewport_slot},
    {"coatnormal coat_bump coat_normal", "clearcoatNormalTexture"},
    {"norm bump", "normalTexture"},
    {"coat", "clearcoatTexture"},
    {"sheencolor sheen_color", "sheenColorTexture"},
    {"rough metal", "metallicRoughnessTexture"},
    {"gloss shininess", "glossinessTexture"},
    {"transparen opacity cutout alpha", "opacityTexture"},
    {"emiss emit", "emissiveTexture"},
    {"occlusion ao_map", "occlusionTexture"},
    {"ambient", "ambientColorTexture"},
    {"specular", "specularTexture"},
    {"displace", "displacementTexture"},
    {"refl", "reflectionColorTexture"},
    {"factor weight", "otherTexture"},
    {"diffuse basecolor base_color albedo tex_color layerelementtexture", "baseColorTexture"},
    {"color", "otherColorTexture"},
});

std::string slot_for(std::string_view input) {
    const std::string name = lower_case(input.substr(input.rfind('|') + 1));
    for (const auto& [words, slot] : slot_words)
        for (const std::string_view word : split(words, ' '))
            if (name.find(word) != std::string::npos) return std::string(slot);
    return name.empty() ? "baseColorTexture" : "otherTexture";
}

bool is_texture(const Object& object) { return object.type() == "Texture" || object.type() == "LayeredTexture"; }

std::string path_of(const Object& object) {
    for (const char* key : {"RelativeFilename", "FileName", "Filename"})
        if (const std::string_view path = (*object.record)[key].text(); !path.empty()) return std::string(path);
    // The image nodes of 3ds Max's shader graphs.
    for (const Record& property : object.properties())
        if (lower_case(property.text()).ends_with("|filename")) return std::string(object.text(property.text()));
    return {};
}

bool has_bytes(const Record& content) {
    return std::ranges::any_of(content.values,
                               [](const Value& value) { return value.is_text() && !value.bytes.empty(); });
}

SourceMaterial plain_values(const Object& material) {
    const glm::dvec3 clear = material.vector("TransparentColor", 0) * material.number("TransparencyFactor", 0);
    return {.name = std::string(material.name),
            .color = material.vector("DiffuseColor", 1),
            .opacity = static_cast<float>(material.number("Opacity", 1 - (clear.r + clear.g + clear.b) / 3))};
}

}  // namespace

MaterialWriter::MaterialWriter(GlbWriter& glb, const std::deque<Object>& objects) : glb_(&glb) {
    for (const Object& object : objects)
        if (object.type() == "Video" && has_bytes((*object.record)["Content"]))
            contents_.try_emplace(path_of(object), &(*object.record)["Content"]);
}

std::string MaterialWriter::image_of(const Object& texture) {
    std::string path = path_of(texture);
    for (const Object* video : texture.all("Video"))
        if (path.empty() || contents_.contains(path_of(*video))) path = path_of(*video);
    const auto content = contents_.find(path);
    if (path.empty() && (content == contents_.end() || texture.all("Video").empty())) return {};
    const auto [image, is_new] = images_.try_emplace(path);
    if (!is_new) return image->second;
    if (content == contents_.end()) return image->second = add_linked_image(*glb_, path);

    // A text file splits its base64 at any place, and may pad each piece.
    std::string bytes;
    std::string pending;
    const auto& pieces = content->second->values;
    for (const Value& piece : pieces) {
        (piece.type == Value::quoted ? pending : bytes) += piece.bytes;
        if (pending.size() % 4 != 0 && !pending.ends_with('=') && &piece != &pieces.back()) continue;
        const std::optional<std::string> decoded = decode_base64(std::exchange(pending, {}));
        if (!decoded) texture.document->fail(piece.bytes, "is damaged: an embedded texture is not base64");
        bytes += *decoded;
    }
    return image->second = add_embedded_image(*glb_, path, bytes);
}

/// Layered textures and the nodes of a shader graph lead to further textures.
void MaterialWriter::add_textures(const Feed& feed, const Geometry& geometry, SourceMaterial& material) {
    std::vector<const Object*> textures{feed.first};
    std::set<const Object*> seen{feed.first};
    for (std::size_t next = 0; next < textures.size(); ++next) {
        const Object& texture = *textures[next];
        for (const Object::Source& source : texture.sources)
            if (is_texture(*source.object) && seen.insert(source.object).second) textures.push_back(source.object);
        std::string image = image_of(texture);
        if (image.empty()) continue;
        const auto set = std::ranges::find(geometry.uv_sets, texture.text("UVSet"));
        const auto wrap = [&](const char* mode) { return texture.number(mode, 0) == 1 ? Wrap::clamp : Wrap::repeat; };
        material.textures.push_back(
            {slot_for(feed.second),
             std::move(image),
             set == geometry.uv_sets.end() ? 0 : static_cast<unsigned>(set - geometry.uv_sets.begin()),
             {wrap("WrapModeU"), wrap("WrapModeV")}});
    }
}

std::string MaterialWriter::add(const Object* material, const Object& model, const Geometry& geometry,
                                std::size_t part) {
    const auto feeds_of = [](const Object& owner) {
        std::vector<Feed> feeds;
        for (const Object::Source& source : owner.sources)
            if (is_texture(*source.object)) feeds.emplace_back(source.object, source.property);
        return feeds;
    };
    std::vector<Feed> feeds = material ? feeds_of(*material) : std::vector<Feed>();
    const std::vector<Feed> of_model = feeds_of(model);
    for (const auto& [layer, index] : geometry.layer_textures[part])
        if (index < of_model.size()) feeds.emplace_back(of_model[index].first, layer);
    if (!material && feeds.empty()) return {};

    // Which UV set a texture's name means depends on the mesh, if that has several.
    const bool has_choice = !feeds.empty() && geometry.uv_sets.size() > 1;
    const auto [known, is_new] =
        materials_.try_emplace({material, feeds, has_choice ? geometry.uv_sets : std::vector<std::string_view>()});
    if (!is_new) return known->second;
    SourceMaterial source = material ? plain_values(*material) : SourceMaterial{"default"};
    for (const Feed& feed : feeds) add_textures(feed, geometry, source);
    return known->second = add_material(*glb_, source);
}

}  // namespace drawcost::fbx
