#include <fmt/core.h>

#include <cmath>

#include "base/text/text.h"
#include "models/catalog/device.h"
#include "models/catalog/gpu.h"
#include "tools/report/art/asset_report.h"
#include "tools/report/output/json_output.h"

namespace drawcost::inline writers {
namespace {

template <class Enum, std::size_t Count>
std::string_view name_in(const std::array<std::string_view, Count>& names, Enum value) {
    return names.at(static_cast<std::size_t>(value));
}

template <class List, class Convert>
Json list_of(const List& items, const Convert& convert) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(convert(item));
    return list;
}

void add_layout(Json& entry, const TextureLayout& layout) {
    entry["width"] = layout.width;
    entry["height"] = layout.height;
    entry["levels"] = layout.levels;
    entry["format"] = layout.format.name;
    entry["gpu_bytes"] = layout.gpu_bytes().value;
}

Json shipped_json(const ShippedTexture& shipped) {
    Json entry;
    entry["tier"] = shipped.tier;
    add_layout(entry, shipped.layout);
    entry["sample_cycles"] = list_of(shipped.sampling, [](const SamplingCost& cost) {
        Json sampling;
        sampling["gpu"] = cost.gpu->name;
        sampling["bilinear"] = cost.bilinear.value;
        sampling["trilinear"] = cost.trilinear.value;
        sampling["anisotropic"] = cost.anisotropic.value;
        return sampling;
    });
    return entry;
}

Json texture_json(const PricedTexture& texture) {
    if (texture.error) return error_json(texture.file, *texture.error);
    const TextureInfo& info = texture.info;
    TextureLayout with_mips = info.layout;
    with_mips.levels = with_mips.full_levels();

    Json entry;
    entry["file"] = texture.file;
    entry["container"] = info.container;
    add_layout(entry, info.layout);
    entry["gpu_bytes_with_mips"] = with_mips.gpu_bytes().value;
    entry["file_bytes"] = info.file_bytes.value;
    entry["depth"] = info.layout.depth;
    entry["layers"] = info.layout.layers;
    entry["faces"] = info.layout.faces;
    entry["has_alpha"] = info.has_alpha;
    entry["use"] = name_in(texture_use_names, texture.use);
    if (!info.supercompression.empty()) entry["supercompression"] = info.supercompression;
    if (info.import) {
        entry["import_file"] = info.import->file;
        entry["cpu_copy"] = info.import->cpu_copy;
    }
    if (texture.pixels)
        entry["pixels"] = {{"alpha", name_in(alpha_content_names, texture.pixels->alpha)},
                           {"one_color", texture.pixels->one_color},
                           {"grey", texture.pixels->grey},
                           {"empty_share", texture.pixels->empty_share}};
    entry["tiers"] = list_of(texture.tiers, shipped_json);
    entry["assumptions"] = assumptions_json(texture.assumptions);
    return entry;
}

Json totals_json(const TextureTotals& totals) {
    return {{"textures", totals.count},
            {"file_bytes", totals.file_bytes.value},
            {"gpu_bytes", totals.gpu_bytes.value},
            {"tiers", list_of(totals.tiers, [](const auto& tier) {
                 return Json{{"tier", tier.first}, {"gpu_bytes", tier.second.value}};
             })}};
}

/// With the digits that a float holds, so that 0.1 is not 0.10000000149011612.
Json point_json(const glm::vec3& point) {
    return list_of(std::array{point.x, point.y, point.z},
                   [](float value) { return to_number<double>(fmt::format("{}", value)).value_or(0) + 0.0; });
}

Json cost_json(const Device& device, const GeometryCost& cost) {
    Json entry;
    entry["device"] = device.name;
    entry["vertices_shaded"] = cost.vertices_shaded;
    entry["vertex_cycles"] = std::llround(cost.vertex_cycles.value);
    entry["clocks"] = std::llround(cost.clocks.value);
    Json& bandwidth = entry["bandwidth"];
    bandwidth["read"] = cost.read.value;
    bandwidth["write"] = cost.written.value;
    return entry;
}

Json primitive_json(const PricedMesh& mesh, std::size_t index) {
    const PrimitiveFigures& part = mesh.figures.primitives[index];
    Json entry;
    entry["mesh"] = part.name;
    entry["primitive"] = part.primitive;
    entry["material"] = mesh.material_names[part.material];
    entry["mode"] = name_in(topology_names, part.topology);
    entry["layout"] = part.layout;
    for (const auto& [key, count] : std::initializer_list<std::pair<const char*, std::uint64_t>>{
             {"draws", part.draws},
             {"copies", part.copies},
             {"triangles_stored", part.triangles},
             {"triangles_drawn", part.triangles * part.copies},
             {"degenerate_triangles", part.degenerate_triangles},
             {"duplicate_triangles", part.duplicate_triangles},
             {"vertices", part.vertices},
             {"vertices_used", part.vertices_used},
             {"duplicate_vertices", part.duplicate_vertices},
             {"indices", part.indices},
             {"index_range", part.index_range},
             {"bytes_per_index", part.index_size.value},
             {"bytes_per_vertex", part.vertex_size.value},
             {"position_bytes_per_vertex", part.position_size.value},
             {"position_stream_bytes_per_vertex", part.position_stream_size.value},
             {"overfetch_bytes", part.overfetch.value},
             {"bones", part.bones},
             {"weights_per_vertex", part.weights_per_vertex},
             {"morph_targets", part.morph_targets},
             {"morph_bytes", part.morph_bytes.value}})
        entry[key] = count;
    entry["micro_triangle_size_px"] = std::round(part.micro_triangle_size);
    entry["devices"] = list_of(
        mesh.devices, [index](const DeviceMeshCost& cost) { return cost_json(*cost.device, cost.primitives[index]); });
    return entry;
}

Json advice_json(const PricedMesh& mesh, const MeshAdvice& advice) {
    Json devices = Json::array();
    for (std::size_t index = 0; index < advice.devices.size(); ++index)
        devices.push_back(cost_json(*mesh.devices[index].device, advice.devices[index]));
    return {{"fixes", list_of(advice.fixes, [](MeshFix fix) { return name_in(mesh_fix_names, fix); })},
            {"vertices", advice.vertices},
            {"geometry_bytes", advice.geometry_bytes.value},
            {"devices", std::move(devices)}};
}

Json figures_json(const PricedMesh& mesh) {
    Json entry;
    const MeshFigures& figures = mesh.figures;
    entry["format"] = mesh.format;
    for (const auto& [key, count] : std::initializer_list<std::pair<const char*, std::uint64_t>>{
             {"triangles_stored", figures.triangles_stored},
             {"triangles_drawn", figures.triangles_drawn},
             {"degenerate_triangles", figures.degenerate_triangles},
             {"duplicate_triangles", figures.duplicate_triangles},
             {"draws", figures.draws},
             {"materials", figures.materials},
             {"vertices", figures.vertices},
             {"duplicate_vertices", figures.duplicate_vertices},
             {"vertex_bytes", figures.vertex_bytes.value},
             {"index_bytes", figures.index_bytes.value},
             {"morph_bytes", figures.morph_bytes.value},
             {"geometry_bytes", figures.geometry_bytes().value},
             {"position_stream_bytes", figures.position_stream_bytes.value},
             {"overfetch_bytes", figures.overfetch.value},
             {"bones", figures.bones},
             {"weights_per_vertex", figures.weights_per_vertex},
             {"cameras", mesh.cameras},
             {"lights", mesh.lights}})
        entry[key] = count;
    const Box bounds = figures.bounds.empty() ? Box{glm::vec3(0), glm::vec3(0)} : figures.bounds;
    entry["bounds"] = {{"min", point_json(bounds.min)}, {"max", point_json(bounds.max)}};
    entry["area"] = figures.area;
    entry["micro_triangle_size_px"] = std::round(figures.micro_triangle_size);
    entry["scenes"] = mesh.scene_names;
    entry["extensions"] = mesh.extensions;
    entry["lods"] = list_of(
        figures.lods, [](const LodFigures& lod) { return Json{{"name", lod.name}, {"triangles", lod.triangles}}; });
    entry["devices"] = list_of(mesh.devices, [](const DeviceMeshCost& cost) {
        Json device = cost_json(*cost.device, cost.total);
        device["time_ms"] = cost.time.value * 1e3;
        return device;
    });
    entry["textures"] = list_of(mesh.textures, texture_json);
    entry["texture_totals"] = totals_json(mesh.texture_totals);
    return entry;
}

void write_mesh(JsonWriter& writer, const PricedMesh& mesh) {
    const std::vector<InputError> errors = mesh.errors();
    writer.members(errors.empty() ? Json{{"file", mesh.file}} : error_json(mesh.file, errors.front()));
    if (mesh.error) return;
    writer.members(figures_json(mesh));
    writer.list("primitives", mesh.figures.primitives.size(), [&](std::size_t i) { return primitive_json(mesh, i); });
    if (const auto& advice = mesh.advice)
        writer.list("advice", advice->size(), [&](std::size_t i) { return advice_json(mesh, (*advice)[i]); });
    writer.members({{"assumptions", assumptions_json(mesh.assumptions)}});
}

}  // namespace

void write_meshes_json(std::ostream& stream, const PricedMeshes& priced) {
    const std::vector<PricedMesh>& meshes = priced.meshes;
    const MeshTotals& totals = priced.totals;
    write_document(stream, [&](JsonWriter& writer) {
        writer.objects(
            "meshes", meshes.size(), [&](std::size_t i, JsonWriter& entry) { write_mesh(entry, meshes[i]); },
            [&](std::size_t i) { return meshes[i].figures.primitives.size(); });
        writer.members({{"totals",
                         {{"files", totals.files},
                          {"triangles_stored", totals.triangles_stored},
                          {"triangles_drawn", totals.triangles_drawn},
                          {"draws", totals.draws},
                          {"vertices", totals.vertices},
                          {"geometry_bytes", totals.geometry_bytes.value},
                          {"textures", totals_json(totals.textures)}}}});
    });
}

void write_textures_json(std::ostream& stream, std::span<const PricedTexture> textures, const TextureTotals& totals) {
    write_document(stream, [&](JsonWriter& writer) {
        writer.list("textures", textures.size(), [&](std::size_t i) { return texture_json(textures[i]); });
        writer.members({{"totals", totals_json(totals)}});
    });
}

}  // namespace drawcost::inline writers
