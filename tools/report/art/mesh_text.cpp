#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/files/path.h"
#include "models/catalog/device.h"
#include "tools/report/art/asset_report.h"

namespace drawcost::inline writers {
namespace {

constexpr std::size_t usual_rows = 8;

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string pixels_of(double size) {
    return size > 0 ? with_commas(static_cast<std::uint64_t>(std::min(std::round(size), 1e15))) + " px" : "-";
}

std::string per_triangle(std::uint64_t vertices, std::uint64_t triangles) {
    return triangles > 0 ? fmt::format("{:.2f}", static_cast<double>(vertices) / static_cast<double>(triangles)) : "-";
}

std::string waste_of(const MeshFigures& figures) {
    std::string text;
    const auto add = [&text](std::uint64_t count, const std::string& what) {
        if (count > 0) text += (text.empty() ? "" : ", ") + what;
    };
    add(figures.degenerate_triangles, counted(figures.degenerate_triangles, "triangle") + " with no area");
    add(figures.duplicate_triangles, counted(figures.duplicate_triangles, "repeated triangle"));
    add(figures.duplicate_vertices, with_commas(figures.duplicate_vertices) + " of its vertices repeated");
    return text;
}

void print_summary(const Terminal& out, const PricedMesh& mesh) {
    const MeshFigures& figures = mesh.figures;
    Table table{{{"", Align::left}, {"", Align::left}}};
    const auto row = [&table](const char* title, const std::string& text, Tone tone = Tone::plain) {
        if (!text.empty()) table.rows.push_back({{title, Tone::faint}, {text, tone}});
    };
    row("Triangles", fmt::format("{} drawn in {} with {}; {} stored", with_commas(figures.triangles_drawn),
                                 counted(figures.draws, "draw"), counted(figures.materials, "material"),
                                 with_commas(figures.triangles_stored)));
    row("Vertices", fmt::format("{} in {}, and {} of indices", with_commas(figures.vertices),
                                to_text(figures.vertex_bytes), to_text(figures.index_bytes)));
    if (figures.bones > 0)
        row("Skin", fmt::format("{}, up to {} a vertex", counted(figures.bones, "bone"),
                                counted(figures.weights_per_vertex, "weight")));
    if (figures.morph_bytes.value > 0) row("Morphs", to_text(figures.morph_bytes));
    if (const glm::vec3 size = figures.bounds.max - figures.bounds.min; !figures.bounds.empty())
        row("Size", fmt::format("{:.4g} x {:.4g} x {:.4g} units", size.x, size.y, size.z));
    if (figures.micro_triangle_size > 0)
        row("Detail", fmt::format("triangles average under {} pixels when it is under {} across", micro_triangle_pixels,
                                  pixels_of(figures.micro_triangle_size)));
    for (const LodFigures& lod : std::span(figures.lods).first(std::min(figures.lods.size(), usual_rows))) {
        std::string levels;
        for (const std::uint64_t triangles : lod.triangles)
            levels += (levels.empty() ? "" : " > ") + with_commas(triangles);
        row("LODs", fmt::format("{}: {} triangles", lod.name, levels));
    }
    if (figures.lods.size() > usual_rows) row("LODs", fmt::format("and {} more", figures.lods.size() - usual_rows));
    row("Waste", waste_of(figures), Tone::warning);
    out.table(table);
}

void print_devices(const Terminal& out, const PricedMesh& mesh) {
    Table table{{{"Device", Align::left},
                 {"Vertices shaded"},
                 {"Per triangle"},
                 {"Vertex cycles"},
                 {"GPU time"},
                 {"Read"},
                 {"Written"}}};
    for (const DeviceMeshCost& cost : mesh.devices)
        table.rows.push_back({cost.device->name, with_commas(cost.total.vertices_shaded),
                              per_triangle(cost.total.vertices_shaded, mesh.figures.triangles_drawn),
                              to_text(cost.total.vertex_cycles), to_text(cost.time), to_text(cost.total.read),
                              to_text(cost.total.written)});
    out.line();
    out.table(table);
}

void print_primitives(const Terminal& out, const PricedMesh& mesh, bool all) {
    std::vector<const PrimitiveFigures*> parts;
    parts.reserve(mesh.figures.primitives.size());
    for (const PrimitiveFigures& part : mesh.figures.primitives) parts.push_back(&part);
    std::ranges::sort(parts, [](const PrimitiveFigures* a, const PrimitiveFigures* b) {
        return std::pair(b->triangles * b->copies, a) < std::pair(a->triangles * a->copies, b);
    });
    const std::size_t shown = all ? parts.size() : std::min(parts.size(), usual_rows);

    Table table{{{"Primitive", Align::left},
                 {"Triangles"},
                 {"Copies"},
                 {"Vertices"},
                 {"Shaded/tri"},
                 {"Vertex"},
                 {"Position"},
                 {"Index"},
                 {"Over-fetch"},
                 {"Tiny under"},
                 {"", Align::left}}};
    for (const PrimitiveFigures* part : std::span(parts).first(shown)) {
        std::string notes =
            part->triangles > 0 ? "" : std::string(topology_names.at(static_cast<std::size_t>(part->topology))) + " ";
        if (part->bones > 0) notes += counted(part->bones, "bone") + " ";
        if (part->morph_targets > 0) notes += counted(part->morph_targets, "morph");
        table.rows.push_back({part->primitive == 0 ? part->name : fmt::format("{}/{}", part->name, part->primitive),
                              with_commas(part->triangles),
                              with_commas(part->copies),
                              with_commas(part->vertices),
                              per_triangle(part->vertices_shaded.front(), part->triangles),
                              to_text(part->vertex_size),
                              to_text(part->position_stream_size),
                              part->index_size.value > 0 ? to_text(part->index_size) : "none",
                              to_text(part->overfetch),
                              pixels_of(part->micro_triangle_size),
                              {notes, Tone::faint}});
    }
    out.line();
    out.table(table);
    if (shown < parts.size())
        out.line(
            {{fmt::format("  and {} more; --details lists them", with_commas(parts.size() - shown)), Tone::faint}});
}

template <class Amount>
Cell change(Amount from, Amount to) {
    const double percent = from.real() > 0 ? std::round((to / from - 1) * 100) : 0;
    if (percent == 0) return {"-", Tone::faint};
    return {fmt::format("{} ({:+.0f}%)", to_text(to), percent), percent < 0 ? Tone::good : Tone::warning};
}

void print_advice(const Terminal& out, const PricedMesh& mesh) {
    out.line();
    if (mesh.advice->empty()) {
        out.line(
            {{"  Reordering, quantising and splitting the position stream would each save under 1%.", Tone::good}});
        return;
    }
    Table table{{{"After", Align::left}, {"Memory"}, {"Device", Align::left}, {"Vertex cycles"}, {"Bandwidth"}}};
    for (const MeshAdvice& advice : *mesh.advice) {
        const std::string_view name =
            advice.fixes.size() > 1 ? "all of these" : mesh_fix_names.at(static_cast<std::size_t>(advice.fixes[0]));
        for (std::size_t device = 0; device < advice.devices.size(); ++device) {
            const GeometryCost& now = mesh.devices[device].total;
            table.rows.push_back({std::string(device == 0 ? name : ""),
                                  device == 0 ? change(mesh.figures.geometry_bytes(), advice.geometry_bytes) : Cell(),
                                  mesh.devices[device].device->name,
                                  change(now.vertex_cycles, advice.devices[device].vertex_cycles),
                                  change(now.bytes(), advice.devices[device].bytes())});
        }
    }
    out.table(table);
}

void print_details(const Terminal& out, const PricedMesh& mesh, bool all_primitives) {
    out.line({{mesh.file, Tone::heading}});
    print_summary(out, mesh);
    if (mesh.figures.draws > 0) print_devices(out, mesh);
    if (!mesh.figures.primitives.empty()) print_primitives(out, mesh, all_primitives);
    if (mesh.texture_totals.count > 0) out.line();
    print_texture_sizes(out, mesh.textures, mesh.texture_totals, std::string(folder_prefix(mesh.file)));
    if (mesh.advice) print_advice(out, mesh);
    out.line();
}

void print_overview(const Terminal& out, const PricedMeshes& priced) {
    Table table{
        {{"Model", Align::left}, {"Triangles"}, {"Stored"}, {"Draws"}, {"Vertices"}, {"Geometry"}, {"Textures"}}};
    const auto add_row = [&table](const std::string& name, const auto& counts, Bytes geometry, Bytes textures,
                                  Tone tone) {
        table.rows.emplace_back();
        for (const std::string& text :
             {name, with_commas(counts.triangles_drawn), with_commas(counts.triangles_stored),
              with_commas(counts.draws), with_commas(counts.vertices), to_text(geometry), to_text(textures)})
            table.rows.back().emplace_back(text, tone);
    };
    table.columns.insert(table.columns.end(), {{"GPU time"}, {"Bandwidth"}, {"On the slowest device", Align::left}});
    for (const PricedMesh& mesh : priced.meshes) {
        if (mesh.error) continue;
        add_row(mesh.file, mesh.figures, mesh.figures.geometry_bytes(), mesh.texture_totals.gpu_bytes, Tone::plain);
        if (mesh.devices.empty()) continue;
        // One device stands for the rest, so that the table fits a terminal however many the tiers have.
        const DeviceMeshCost& slowest = *std::ranges::max_element(mesh.devices, {}, &DeviceMeshCost::time);
        table.rows.back().insert(table.rows.back().end(),
                                 {to_text(slowest.time), to_text(slowest.total.bytes()), slowest.device->name});
    }
    const MeshTotals& totals = priced.totals;
    add_row(counted(totals.files, "model"), totals, totals.geometry_bytes, totals.textures.gpu_bytes, Tone::heading);
    table.rows.back().resize(table.columns.size());
    out.table(table, 0);

    std::string shipped;
    for (const auto& [tier, bytes] : totals.textures.tiers)
        shipped += fmt::format("{}{} on {}", shipped.empty() ? "" : ", ", to_text(bytes), tier);
    if (totals.textures.count > 0) out.line({"Textures ship as " + shipped + "."});
    out.line();
}

}  // namespace

void print_meshes(const Terminal& out, const PricedMeshes& priced, bool all_details) {
    std::vector<Assumption> assumptions;
    for (const PricedMesh& mesh : priced.meshes) {
        if (!mesh.error && (all_details || mesh.advice || priced.meshes.size() == 1))
            print_details(out, mesh, all_details);
        for (const Assumption& assumption : mesh.assumptions) note_once(assumptions, assumption);
    }
    if (priced.meshes.size() > 1 && priced.totals.files > 0) print_overview(out, priced);
    out.assumptions(assumptions);
}

}  // namespace drawcost::inline writers
