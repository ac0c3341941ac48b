#include "estimator/import/model/gltf/gltf.h"

#include <fmt/core.h>

#include "base/text/names.h"
#include "estimator/import/model/gltf/gltf_claims.h"

namespace drawcost::inline importers {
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
    " EXT_mesh_manifold KHR_meshopt_compression ";

bool is_known(std::string_view extension) { return std::ranges::count(split(known_extensions, ' '), extension) > 0; }

void read_extensions(const JsonValue& root, Scene& scene) {
    for (const JsonValue& required : root["extensionsRequired"].items())
        if (!is_known(required.text()))
            throw InputError(
                {scene.file},
                fmt::format("requires the glTF extension {}, which drawcost does not know", required.text()),
                ErrorKind::unsupported);
    std::string ignored;
    for (const JsonValue& used : root["extensionsUsed"].items()) {
        scene.extensions.emplace_back(used.text());
        if (!is_known(used.text())) ignored += fmt::format(", {}", used.text());
    }
    if (!ignored.empty())
        scene.assumptions.push_back(
            {"unknown-extension", "optional extensions are taken to cost nothing: " + ignored.substr(2), {scene.file}});
}

}  // namespace

std::optional<Scene> read_gltf(const FileData& file, const FileSource& files, const SceneOptions& options,
                               const ModelLimits& limits, GltfOrigin origin) {
    Scene scene;
    GltfData data(file, files, limits, scene);
    const JsonValue root = data.root();
    if (!root.is_object() || !(root["asset"] || root["meshes"]))
        throw InputError({file.path}, "is JSON, but not glTF: it has no \"asset\"");
    if (root["meshes"].is_object() && !(root["asset"]["version"].is_text() && root["asset"]["version"].text() >= "2"))
        return std::nullopt;
    const JsonValue version = root["asset"]["version"];
    if (!version.text().starts_with('2') || root["asset"]["minVersion"].text("2.0") != "2.0")
        version.fail("should be 2.0, the version that drawcost reads");

    read_extensions(root, scene);
    refuse_large_claims(root, limits);
    data.load_buffers();
    read_gltf_materials(data, origin, scene);
    read_gltf_meshes(data, scene);
    read_gltf_nodes(data, options, scene);
    return scene;
}

}  // namespace drawcost::inline importers
