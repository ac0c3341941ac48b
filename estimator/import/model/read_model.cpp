#include "estimator/import/model/read_model.h"

#include <fmt/core.h>

#include "estimator/import/model/assimp.h"
#include "estimator/import/model/gltf.h"
#include "estimator/platform/find_files.h"

namespace drawcost {
namespace {

/// Those that the reader applies, and those that have no bearing on cost.
constexpr std::string_view known_extensions =
    " KHR_draco_mesh_compression KHR_mesh_quantization EXT_meshopt_compression EXT_mesh_gpu_instancing MSFT_lod"
    " KHR_lights_punctual KHR_node_visibility KHR_texture_transform KHR_texture_basisu EXT_texture_webp"
    " EXT_texture_astc MSFT_texture_dds KHR_materials_unlit KHR_materials_pbrSpecularGlossiness"
    " KHR_materials_anisotropy KHR_materials_clearcoat KHR_materials_diffuse_transmission KHR_materials_dispersion"
    " KHR_materials_emissive_strength KHR_materials_ior KHR_materials_iridescence KHR_materials_sheen"
    " KHR_materials_specular KHR_materials_transmission KHR_materials_volume KHR_materials_variants"
    " KHR_animation_pointer KHR_interactivity KHR_node_hoverability KHR_node_selectability KHR_xmp KHR_xmp_json_ld"
    " EXT_mesh_manifold ";

constexpr std::string_view gltf_suffixes = " .gltf .glb .vrm ";
/// What a folder is searched for. Assimp reads more, such as .xml and .raw, which are seldom models.
constexpr std::string_view other_suffixes =
    " .fbx .obj .dae .zae .ply .stl .3ds .3mf .blend .x .x3d .lwo .lws .lxo .md2 .md3 .md5mesh .mdl .ms3d .b3d .ase"
    " .ac .ac3d .off .smd .iqm .pmx .dxf .ifc .amf .ogex .irrmesh .cob .nff .sib .q3o .q3s .xgl .zgl .hmp .mdc .ter ";

bool is_listed(std::string_view word, std::string_view list) {
    return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

void read_extensions(const JsonValue& root, Scene& scene) {
    for (const JsonValue& required : root["extensionsRequired"].items())
        if (!is_listed(required.text(), known_extensions))
            throw InputError({scene.file}, fmt::format("requires the glTF extension {}, which drawcost does not know",
                                                       required.text()));
    std::string ignored;
    for (const JsonValue& used : root["extensionsUsed"].items()) {
        scene.extensions.emplace_back(used.text());
        if (!is_listed(used.text(), known_extensions)) ignored += fmt::format(", {}", used.text());
    }
    if (!ignored.empty())
        scene.assumptions.push_back(
            {"unknown-extension", "optional extensions are taken to cost nothing: " + ignored.substr(2), {scene.file}});
}

/// Empty for glTF 1.0, which is another format in all but name.
std::optional<Scene> read_gltf(const FileData& file, const FileSource& files, const SceneOptions& options) {
    Scene scene;
    GltfData data(file, files, scene);
    const JsonValue root = data.root();
    if (!root.is_object() || !(root["asset"] || root["meshes"]))
        throw InputError({file.path}, "is JSON, but not glTF: it has no \"asset\"");
    if (root["meshes"].is_object() && !(root["asset"]["version"].is_text() && root["asset"]["version"].text() >= "2"))
        return std::nullopt;
    const JsonValue version = root["asset"]["version"];
    if (!version.text().starts_with('2') || root["asset"]["minVersion"].text("2.0") != "2.0")
        version.fail("should be 2.0, the version that drawcost reads");

    read_extensions(root, scene);
    data.load_buffers();
    read_gltf_materials(data, scene);
    read_gltf_meshes(data, scene);
    read_gltf_nodes(data, options, scene);
    return scene;
}

VertexFormat engine_format(const Attribute& attribute, VertexPacking packing) {
    const bool compact = packing == VertexPacking::compact;
    switch (attribute.semantic) {
        case Semantic::color: return {Component::uint8, 4, true};
        case Semantic::normal:
        case Semantic::tangent: return compact ? VertexFormat{Component::int16, 4, true} : attribute.view.format;
        case Semantic::texcoord: return compact ? VertexFormat{Component::float16, 2} : attribute.view.format;
        case Semantic::weights: return compact ? VertexFormat{Component::uint8, 4, true} : attribute.view.format;
        default: return attribute.view.format;
    }
}

/// A source format says nothing of the GPU's buffers, so each primitive gets one interleaved stream.
void pack_as_an_engine(Scene& scene, VertexPacking packing) {
    std::uint32_t buffer = 0;
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            Stream stream{.buffer = buffer++};
            for (Attribute& attribute : primitive.attributes) {
                attribute.shipped = engine_format(attribute, packing);
                attribute.stream = 0;
                stream.stride += attribute.shipped.padded_size();
            }
            primitive.streams = {stream};
            if (primitive.indices.data) primitive.indices.shipped_width = primitive.vertex_count > 0xFFFF ? 4 : 2;
        }
    }
    scene.assumptions.push_back(
        {"engine-import", fmt::format("source formats are taken to be welded and interleaved on import, with the "
                                      "'{}' vertex packing",
                                      vertex_packing_names[static_cast<std::size_t>(packing)])});
}

}  // namespace

bool has_model_extension(const std::string& path) {
    const std::string suffix = extension_of(path);
    return is_listed(suffix, gltf_suffixes) || is_listed(suffix, other_suffixes);
}

Scene read_model(const FileData& file, const FileSource& files, const SceneOptions& options) {
    if (file.bytes.empty()) throw InputError({file.path}, "is empty");
    const std::string suffix = extension_of(file.path);
    if (file.text().starts_with("glTF") || is_listed(suffix, gltf_suffixes))
        if (std::optional<Scene> scene = read_gltf(file, files, options)) return std::move(*scene);

    // As a GLB, what Assimp read gets the same checks, and the same LOD, skin and texture handling, as any other.
    const ConvertedModel converted = convert_to_glb(file, files);
    Scene scene = read_gltf(converted.glb, files, {}).value();
    if (converted.missing_materials)
        scene.images.push_back({.name = file.path + "#materials", .error = converted.missing_materials});
    scene.format = suffix.empty() ? suffix : suffix.substr(1);
    pack_as_an_engine(scene, options.packing);
    return scene;
}

}  // namespace drawcost
