#include <assimp/scene.h>
#include <fmt/core.h>

#include "base/process/message.h"
#include "estimator/import/model/assimp/parts.h"

namespace drawcost::inline importers {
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

Wrap wrap_of(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
    return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? Wrap::clamp : Wrap::repeat;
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
    if (!embedded) return images_[reference] = add_linked_image(*glb_, reference);

    std::string name = embedded->mFilename.length > 0 ? embedded->mFilename.C_Str() : reference;
    if (embedded->mHeight != 0 || embedded->CheckFormat("tga")) name += name.ends_with(".tga") ? "" : ".tga";
    return images_[reference] = add_embedded_image(*glb_, name, file_of(*embedded));
}

std::vector<SourceTexture> MaterialWriter::textures_of(const aiMaterial& material) {
    std::vector<SourceTexture> textures;
    for (const auto& [type, name] : slot_names) {
        for (unsigned layer = 0; layer < material.GetTextureCount(type); ++layer) {
            aiString path;
            unsigned uv_set = 0;
            std::array<aiTextureMapMode, 3> wrap{};
            material.GetTexture(type, layer, &path, nullptr, &uv_set, nullptr, nullptr, wrap.data());
            if (path.length == 0) continue;
            textures.push_back({fmt::format("{}Texture", name),
                                image(path.C_Str()),
                                uv_set < 8 ? uv_set : 0,
                                {wrap_of(wrap[0]), wrap_of(wrap[1])}});
        }
    }
    return textures;
}

std::string MaterialWriter::add(unsigned index) {
    if (index >= scene_->mNumMaterials) return {};
    if (materials_.contains(index)) return materials_[index];
    const aiMaterial& material = *scene_->mMaterials[index];
    aiColor4D color(1, 1, 1, 1);
    float opacity = 1;
    int two_sided = 0;
    int shading = 0;
    material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    material.Get(AI_MATKEY_OPACITY, opacity);
    material.Get(AI_MATKEY_TWOSIDED, two_sided);
    material.Get(AI_MATKEY_SHADING_MODEL, shading);
    return materials_[index] = add_material(*glb_, {.name = material.GetName().C_Str(),
                                                    .color = {color.r, color.g, color.b},
                                                    .opacity = opacity,
                                                    .two_sided = two_sided != 0,
                                                    .unlit = shading == aiShadingMode_NoShading,
                                                    .textures = textures_of(material)});
}

}  // namespace drawcost::inline importers
