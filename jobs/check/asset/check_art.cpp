// Textures, and models with the textures that they hold.

#include <algorithm>
#include <set>

#include "base/files/path.h"
#include "base/text/names.h"
#include "estimator/estimate/art/engine_files.h"
#include "estimator/estimate/art/mesh_files.h"
#include "estimator/estimate/art/texture_files.h"
#include "estimator/estimate/shader/shader_files.h"
#include "jobs/check/asset/check_asset.h"
#include "models/catalog/gpu.h"
#include "rules/facts/model_facts.h"
#include "rules/facts/texture_facts.h"

namespace drawcost::inline jobs {
namespace {

/// Decodes an image at most once, and only if a rule asks.
class LazyPixels {
public:
    LazyPixels(FileData data, const TextureInfo& info)
        : data_(std::move(data)),
          facts_(info.import ? info.import->pixels : std::nullopt),
          decoded_(facts_.has_value() || !info.undecoded.empty()) {}

    std::optional<PixelFacts> operator()() {
        if (!std::exchange(decoded_, true)) facts_ = read_pixel_facts(data_);
        return facts_;
    }

private:
    FileData data_;
    std::optional<PixelFacts> facts_;
    bool decoded_;
};

std::vector<SeeThroughMaterial> see_through_materials(const Scene& scene, std::vector<LazyPixels>& pixels) {
    std::set<std::uint32_t> used;
    std::set<std::uint32_t> with_vertex_alpha;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            used.insert(primitive.material);
            const Attribute* color = primitive.find(Semantic::color);
            if (color && color->view.format.count == 4) with_vertex_alpha.insert(primitive.material);
        }
    }
    std::vector<SeeThroughMaterial> list;
    for (const std::uint32_t index : used) {
        const Material& material = scene.materials[index];
        if (material.alpha_mode == AlphaMode::opaque || material.is_replaced) continue;
        const bool tinted = material.base_color.w < 1 || material.has_other_alpha || with_vertex_alpha.contains(index);
        const auto is_opaque = [&, tinted, slot = material.find(TextureRole::base_color)] {
            if (tinted || !slot) return !tinted;
            const Image& image = scene.images[slot->image];
            if (image.error || !image.info.has_alpha) return !image.error;
            try {
                const std::optional<PixelFacts> facts = pixels[slot->image]();
                return facts && facts->alpha == AlphaContent::opaque;
            } catch (const InputError&) {
                if (image.embedded) throw;
                return false;  // The fault is that of the texture's own file.
            }
        };
        list.push_back({material.name, material.alpha_mode == AlphaMode::blend, is_opaque});
    }
    return list;
}

/// Physics reads it, and the GPU never does.
bool is_collision_mesh(const std::string& file) {
    const std::string stem = file_name(without_extension(file));
    return std::ranges::any_of(std::array{"_collision", "-collision", "_collider", "-collider"},
                               [&](const char* ending) { return stem.ends_with(ending); });
}

void note_assumptions(const Scene& scene, const MeshFigures& figures, AssetCheck& check) {
    const std::string& file = check.report.file;
    // A rule reports missing textures, so that a baseline or the configuration can accept each.
    for (const Assumption& assumption : scene.assumptions)
        if (assumption.kind != missing_texture_kind) check.assume({&assumption, 1});
    check.assume(figures.assumptions);
    if (is_collision_mesh(file) || (figures.triangles_drawn == 0 && figures.triangles_stored > 0))
        note_once(check.report.assumptions,
                  {std::string(nothing_drawn), "none of its triangles is taken to be drawn", {file}});
}

}  // namespace

void check_scene(const Scene& scene, const std::string& item, std::span<const TierSettings> tiers, AssetCheck& check) {
    const std::string& file = check.report.file;
    std::vector<VertexReuse> reuse;
    for (const TierSettings& tier : tiers)
        for (const Device* device : tier.tier->devices) reuse.push_back(reuse_of(device->gpu->pipeline));
    const MeshFigures figures = measure_mesh(scene, reuse);
    note_assumptions(scene, figures, check);

    std::vector<LazyPixels> pixels;
    for (const Image& image : scene.images) {
        pixels.emplace_back(image.data, image.info);
        if (!image.error) continue;
        const ReadFault fault{image.error->where(), image.error->reason()};
        if (std::ranges::count(check.report.faults, fault) == 0) check.report.faults.push_back(fault);
    }
    const std::vector<SeeThroughMaterial> see_through = see_through_materials(scene, pixels);
    ModelFacts model{
        .file = file,
        .figures = figures,
        .ships_as_stored = (scene.format == "gltf" || scene.format == "glb") && scene.engine == Engine::none,
        .engine_makes_lods = scene.engine_makes_lods,
        .see_through = see_through,
        .missing_links = scene.missing_links,
        .miscased_links = scene.miscased_links};
    if (item.empty())
        for (const FileData& data : check.files.files_read()) model.file_bytes += Bytes{data.bytes.size()};

    for (const TierSettings& tier : tiers) {
        model.texture_bytes = {};
        for (std::size_t i = 0; i < scene.images.size(); ++i) {
            const Image& image = scene.images[i];
            if (image.error) continue;
            const TextureFacts texture{image.info, image.use,
                                       shipped_texture(image.info, image.use, tier.settings.textures),
                                       std::ref(pixels[i])};
            model.texture_bytes += texture.shipped.gpu_bytes();
            if (!image.embedded) continue;  // It is checked as a file of its own.
            const std::string label =
                fmt::format("image '{}'", image.name.substr(std::min(file.size() + 1, image.name.size())));
            for (const Device* device : tier.tier->devices)
                check.judge.run(&Rule::texture, texture, tier, *device, {"images", label});
        }
        for (const Device* device : tier.tier->devices) {
            const Target target = tier.on(*device);
            model.reuse = figures.reuse_index(reuse_of(device->gpu->pipeline));
            if (!is_collision_mesh(file)) check.judge.run(&Rule::model, model, tier, *device, {item, item});
            check.add_costs(
                item, target, scene.format,
                {{Measure::triangles, static_cast<double>(figures.triangles_drawn), triangle_budget(target)},
                 {Measure::vertices, static_cast<double>(figures.vertices)},
                 {Measure::vertices_shaded, static_cast<double>(figures.vertices_shaded[model.reuse])},
                 {Measure::draws, static_cast<double>(figures.draws)},
                 {Measure::geometry_bytes, (figures.vertex_bytes + figures.index_bytes + figures.morph_bytes).real()},
                 {Measure::texture_bytes, model.texture_bytes.real()}});
        }
    }
}

void check_model(AssetCheck& check) {
    for (std::span<const TierSettings> rest = check.tiers; !rest.empty();) {
        std::size_t alike = 1;
        while (alike < rest.size() && rest[alike].settings.scene.packing == rest[0].settings.scene.packing) ++alike;
        const Scene scene = read_scene(check.report.file, check.files, rest.front().settings.scene);
        if (!scene.meshes.empty() || !is_project_resource(check.report.file, check.files))
            check_scene(scene, "", rest.first(alike), check);
        rest = rest.subspan(alike);
    }
}

void check_resource(AssetCheck& check) {
    const std::string& file = check.report.file;
    if (holds_unity_objects(file, check.files)) {
        check_bundle(check);
        return;
    }
    if (is_shader_file(file, check.files)) check_shader(check);
    const bool has_shaders = !check.report.costs.empty();
    // A level's frame counts its meshes.
    if (!use_of_file(file, check.files).is_level) check_model(check);
    check.report.kind = has_shaders ? AssetKind::shader : AssetKind::model;
}

void check_texture(AssetCheck& check) {
    const TextureFile file = read_texture(check.report.file, check.files);
    LazyPixels pixels(file.data, file.info);
    for (const TierSettings& tier : check.tiers) {
        for (const Assumption& assumption : file.assumptions)
            if (!tier.settings.texture_use || assumption.kind != "texture-use") check.assume({&assumption, 1});
        const TextureUse use = tier.settings.texture_use.value_or(file.use);
        const TextureLayout shipped = shipped_texture(file.info, use, tier.settings.textures);
        for (const Device* device : tier.tier->devices) {
            check.judge.run(&Rule::texture, TextureFacts{file.info, use, shipped, std::ref(pixels)}, tier, *device);
            check.add_texture_costs("", tier.on(*device), shipped);
        }
    }
}

}  // namespace drawcost::inline jobs
