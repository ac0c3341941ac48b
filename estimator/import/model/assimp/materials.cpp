#include <assimp/scene.h>
#include <fmt/core.h>

#include <set>

#include "estimator/import/model/assimp/parts.h"
#include "estimator/import/model/linked_files.h"
#include "estimator/platform/message.h"

namespace drawcost {
namespace {

/// Each becomes "<name>Texture". A bump map arrives as a height map, and is nearly always a normal map.
constexpr auto slot_names = std::to_array<std::pair<aiTextureType, std::string_view>>({
    {aiTextureType_BASE_COLOR, "baseColor"},
    {aiTextureType_DIFFUSE, "baseColor"},
    {aiTextureType_NORMALS, "normal"},
    {aiTextureType_NORMAL_CAMERA, "normal"},
    {aiTextureType_HEIGHT, "normal"},
    {aiTextureType_EMISSIVE, "emissive"},
    {aiTextureType_EMISSION_COLOR, "emissive"},
    {aiTextureType_AMBIENT_OCCLUSION, "occlusion"},
    {aiTextureType_LIGHTMAP, "occlusion"},
    {aiTextureType_DIFFUSE_ROUGHNESS, "metallicRoughness"},
    {aiTextureType_METALNESS, "metallicRoughness"},
    {aiTextureType_SHININESS, "glossiness"},
    {aiTextureType_SPECULAR, "specular"},
    {aiTextureType_AMBIENT, "ambientColor"},
    {aiTextureType_OPACITY, "opacity"},
    {aiTextureType_DISPLACEMENT, "displacement"},
    {aiTextureType_REFLECTION, "reflectionColor"},
    {aiTextureType_SHEEN, "sheenColor"},
    {aiTextureType_CLEARCOAT, "clearcoat"},
    {aiTextureType_TRANSMISSION, "transmission"},
    {aiTextureType_UNKNOWN, "other"},
});

const char* wrap_of(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Mirror) return "33648";
    return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? "33071" : "";
}

/// An embedded texture is a whole image file, or else bare BGRA texels, to which a TGA header is all that is missing.
std::string file_of(const aiTexture& texture) {
    const char* texels = reinterpret_cast<const char*>(texture.pcData);
    if (texture.mHeight == 0) return {texels, texture.mWidth};
    MessageWriter header;
    header.put(std::array<std::uint16_t, 9>{0, 2, 0, 0, 0, 0, static_cast<std::uint16_t>(texture.mWidth),
                                            static_cast<std::uint16_t>(texture.mHeight), 0x2820});
    return header.take().append(texels, std::size_t{texture.mWidth} * texture.mHeight * 4);
}

}  // namespace

std::string MaterialWriter::image(const std::string& reference) {
    if (images_.contains(reference)) return images_[reference];
    const aiTexture* embedded = scene_->GetEmbeddedTexture(reference.c_str());
    if (!embedded) return images_[reference] = glb_->add("images", {{"uri", json_string(escape_uri(reference))}});

    std::string name = embedded->mFilename.length > 0 ? embedded->mFilename.C_Str() : reference;
    name.erase(0, name.find_last_of("/\\") + 1);
    if (embedded->mHeight != 0 || embedded->CheckFormat("tga")) name += name.ends_with(".tga") ? "" : ".tga";
    const std::string bytes = file_of(*embedded);
    return images_[reference] = glb_->add("images", {{"name", json_string(name)},
                                                     {"bufferView", glb_->add_view(std::as_bytes(std::span(bytes)))}});
}

JsonMembers MaterialWriter::texture_slots(const aiMaterial& material) {
    JsonMembers slots;
    std::set<std::pair<std::string_view, std::string>> seen;
    for (const auto& [type, name] : slot_names) {
        for (unsigned layer = 0; layer < material.GetTextureCount(type); ++layer) {
            aiString path;
            unsigned uv_set = 0;
            std::array<aiTextureMapMode, 3> wrap{};
            material.GetTexture(type, layer, &path, nullptr, &uv_set, nullptr, nullptr, wrap.data());
            if (path.length == 0 || !seen.emplace(name, path.C_Str()).second) continue;
            const std::string sampler =
                glb_->add("samplers", {{"wrapS", wrap_of(wrap[0])}, {"wrapT", wrap_of(wrap[1])}});
            const std::string texture = glb_->add("textures", {{"source", image(path.C_Str())}, {"sampler", sampler}});
            std::string key = fmt::format("{}Texture", name);
            if (slots.contains(key)) key = fmt::format("layer{}_{}", slots.size(), key);
            slots[key] = json_object({{"index", texture}, {"texCoord", std::to_string(uv_set < 8 ? uv_set : 0)}});
        }
    }
    return slots;
}

std::string MaterialWriter::add(unsigned index) {
    if (index >= scene_->mNumMaterials) return {};
    if (materials_.contains(index)) return materials_[index];
    const aiMaterial& material = *scene_->mMaterials[index];
    JsonMembers members = texture_slots(material);

    aiColor4D color(1, 1, 1, 1);
    float opacity = 1;
    int two_sided = 0;
    int shading = 0;
    material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    material.Get(AI_MATKEY_OPACITY, opacity);
    material.Get(AI_MATKEY_TWOSIDED, two_sided);
    material.Get(AI_MATKEY_SHADING_MODEL, shading);
    if (opacity <= 0) opacity = 1;  // Exporters disagree on whether 0 is clear or solid; nobody ships it clear.

    const bool cut_out = members.contains("opacityTexture");
    if (opacity < 1 || cut_out) members["alphaMode"] = json_string(opacity < 1 ? "BLEND" : "MASK");
    if (two_sided != 0) members["doubleSided"] = "true";
    if (shading == aiShadingMode_NoShading) members["extensions"] = R"({"KHR_materials_unlit":{}})";
    members["name"] = json_string(material.GetName().C_Str());
    members["pbrMetallicRoughness"] =
        json_object({{"baseColorFactor", json_numbers(std::array{color.r, color.g, color.b, opacity})}});
    return materials_[index] = glb_->add("materials", members);
}

}  // namespace drawcost
