#include <fmt/core.h>

#include <algorithm>

#include "base/equal_groups.h"
#include "estimator/advice/fix.h"
#include "estimator/mesh/mesh_fixes.h"

namespace drawcost::advice {
namespace {

/// A smaller mesh is not worth a level of detail.
constexpr std::uint64_t least_triangles = 500;
constexpr std::size_t meshes_tried = 4;

std::uint64_t triangles_of(const Mesh& mesh) {
    std::uint64_t triangles = 0;
    for (const Primitive& primitive : mesh.primitives)
        triangles += whole(primitive.triangle_count() * (primitive.sample ? primitive.sample->weight : 1));
    return triangles;
}

/// Half, or less where the frame is far over its budget and the mesh's triangles are too small to be seen.
double share_to_keep(const Survey& survey, const std::string& model, const std::string& mesh) {
    constexpr double pixels_a_triangle = 4;
    constexpr double least_share = 1.0 / 64;
    double share = std::max(0.5 / std::max(survey.cost.verdict.high_used, 1e-6), least_share);
    for (const FrameCost& view : survey.views) {
        for_each_draw(view, [&](const DrawCost& draw) {
            const Counters& counted = draw.cost.counters;
            if (draw.model != model || draw.mesh != mesh) return;
            share = std::max(share, share_of(real(counted.rasterized.fragments) / pixels_a_triangle,
                                             real(counted.primitives.visible + counted.primitives.sample_culled)));
        });
    }
    return std::min(share, 0.5);
}

void propose_lods(const Survey& survey, std::size_t index, Fixes& fixes) {
    const Scene& scene = survey.frame->scenes[index].scene;
    std::map<std::uint32_t, std::uint64_t> drawn;
    for (const Placement& placement : scene.placements)
        if (const std::uint64_t triangles = triangles_of(scene.meshes[placement.mesh]); triangles >= least_triangles)
            drawn[placement.mesh] += triangles * placement.copies();
    for (std::size_t tried = 0; tried < meshes_tried && !drawn.empty(); ++tried) {
        const auto heaviest = std::ranges::max_element(drawn, {}, [](const auto& entry) { return entry.second; });
        const std::uint32_t number = heaviest->first;
        const auto weight = static_cast<double>(heaviest->second);
        drawn.erase(heaviest);

        const Mesh& full = scene.meshes[number];
        const std::string name = full.name.empty() ? fmt::format("mesh {}", number) : full.name;
        Mesh coarse = full;
        const std::shared_ptr<const void> memory = simplify(coarse, share_to_keep(survey, scene.file, name));
        if (triangles_of(coarse) > triangles_of(full) * 9 / 10) continue;
        const auto apply = [index, number, coarse, memory](Frame& frame) {
            frame.scenes[index].scene.meshes[number] = coarse;
            frame.scenes[index].scene.storage.push_back(memory);
        };
        fixes.push_back({{"lod",
                          name,
                          fmt::format("Draw '{}' with a LOD of {} triangles in place of {}", name,
                                      with_commas(triangles_of(coarse)), with_commas(triangles_of(full))),
                          "check its outline from close by",
                          {scene.file}},
                         Harm::visible,
                         apply,
                         weight});
    }
}

}  // namespace

void propose_geometry_fixes(const Survey& survey, Fixes& fixes) {
    if (!survey.frame) return;
    // Levels of detail come first, since they replace the meshes that the other fixes edit.
    for (std::size_t index = 0; index < survey.frame->scenes.size(); ++index) propose_lods(survey, index, fixes);
    // An engine's level is several scenes of one file.
    const std::vector<FrameScene>& scenes = survey.frame->scenes;
    const auto share_file = [&](std::size_t a, std::size_t b) { return scenes[a].scene.file == scenes[b].scene.file; };
    for (const std::vector<std::size_t>& parts : equal_groups(scenes.size(), share_file)) {
        const std::string& file = scenes[parts.front()].scene.file;
        double triangles = 0;
        for (const std::size_t part : parts)
            for (const Placement& placement : scenes[part].scene.placements)
                triangles += real(triangles_of(scenes[part].scene.meshes[placement.mesh]) * placement.copies());
        const auto propose = [&](MeshFix fix, const char* action, const char* caution, Harm harm) {
            const auto apply = [parts, fix](Frame& frame) {
                for (const std::size_t part : parts) apply_fix(fix, frame.scenes[part].scene);
            };
            fixes.push_back({{std::string(mesh_fix_names.at(static_cast<std::size_t>(fix))),
                              file,
                              action + short_name(file),
                              caution,
                              {file}},
                             harm,
                             apply,
                             triangles});
        };
        propose(MeshFix::reorder, "Weld and reorder the vertices of ", "", Harm::none);
        propose(MeshFix::quantize, "Quantise the vertices of ", "check large meshes for cracks", Harm::slight);
        propose(MeshFix::split_positions, "Give positions a stream of their own in ", "", Harm::none);
    }
}

}  // namespace drawcost::advice
