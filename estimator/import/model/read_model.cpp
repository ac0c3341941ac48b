#include "estimator/import/model/read_model.h"

#include <fmt/core.h>

#include "base/files/path.h"
#include "estimator/import/model/convert/assimp.h"
#include "estimator/import/model/convert/fbx_job.h"
#include "estimator/import/model/convert/material_library.h"
#include "estimator/import/model/gltf/gltf.h"

namespace drawcost::inline importers {
namespace {

constexpr std::string_view gltf_suffixes = " .gltf .glb .vrm ";
/// What a folder is searched for. Assimp reads more, such as .xml and .raw, which are seldom models.
constexpr std::string_view other_suffixes =
    " .fbx .obj .dae .zae .ply .stl .3ds .3mf .blend .x .x3d .lwo .lws .lxo .md2 .md3 .md5mesh .mdl .ms3d .b3d .ase"
    " .ac .ac3d .off .smd .iqm .pmx .dxf .ifc .amf .ogex .irrmesh .cob .nff .sib .q3o .q3s .xgl .zgl .hmp .mdc .ter ";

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

bool has_gltf_extension(const std::string& path) { return has_extension(path, gltf_suffixes); }

bool has_model_extension(const std::string& path) {
    return has_gltf_extension(path) || has_extension(path, other_suffixes);
}

Scene read_model(const FileData& file, const FileSource& files, const SceneOptions& options) {
    if (file.bytes.empty()) throw InputError({file.path}, "is empty");
    const std::string suffix = extension_of(file.path);
    if (file.text().starts_with("glTF") || has_gltf_extension(file.path))
        if (std::optional<Scene> scene = read_gltf(file, files, options)) return std::move(*scene);

    if (suffix == ".obj" || suffix == ".fbx") refuse_utf16(file);
    // As a GLB, a source format gets the same checks, and the same LOD, skin and texture handling, as any other.
    const bool is_fbx = suffix == ".fbx" || file.text().starts_with(binary_fbx_signature);
    const ConvertedModel converted =
        is_fbx ? convert_in_worker(fbx_job, file, files) : convert_with_assimp(file, files);
    Scene scene =
        read_gltf(converted.glb, files, {.keeps_nodes = options.keeps_nodes}, {}, GltfOrigin::converted).value();
    for (const std::string& omission : converted.omissions)
        scene.assumptions.push_back({"left-out", omission, {file.path}, true});
    if (suffix == ".obj") read_material_libraries(file, files, scene);
    scene.format = suffix.empty() ? suffix : suffix.substr(1);
    pack_as_an_engine(scene, options.packing);
    return scene;
}

}  // namespace drawcost::inline importers
