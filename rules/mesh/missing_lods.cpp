#include "base/files/path.h"
#include "base/text/names.h"
#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold unlodded_share{"unlodded_share", 0.1,
                                   "the share of `frame_triangles` that a model without LODs may draw"};
constexpr Threshold lod_slack_share{"lod_slack_share", 0.1, "how far a level may exceed its aim, as a share of LOD0"};

constexpr std::array aims{0.5, 0.25, 0.1};

bool is_named_as_lod(std::string_view file) { return file_name(file).find("_lod") != std::string::npos; }

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    const MeshFigures& figures = model.figures;
    std::uint64_t largest = model.is_one_object() ? figures.triangles_drawn : 0;
    for (const PrimitiveFigures& primitive : figures.primitives)
        if (primitive.copies > 0) largest = std::max(largest, primitive.triangles);
    const auto drawn = static_cast<double>(largest);
    const double limit = target[unlodded_share] * target.frame_triangles();
    if (figures.lods.empty() && !model.engine_makes_lods && drawn > limit && !is_named_as_lod(model.file)) {
        problems.push_back({fmt::format("{} triangles {}and no LODs; the limit is {}", count_text(drawn),
                                        model.is_one_object() ? "" : "in one mesh, ", count_text(limit)),
                            drawn, limit});
    }
    for (const LodFigures& chain : figures.lods) {
        for (std::size_t level = 1; level < chain.triangles.size(); ++level) {
            const double aim = aims.at(std::min(level, aims.size()) - 1);
            const auto full = static_cast<double>(chain.triangles[0]);
            const double share = static_cast<double>(chain.triangles[level]) / std::max(full, 1.0);
            if (share <= aim + target[lod_slack_share] || (share - aim) * full < target.notable_vertices()) continue;
            problems.push_back({.message = fmt::format("LOD{} of '{}' keeps {} of the triangles; aim for {}", level,
                                                       chain.name, percent_text(share), percent_text(aim)),
                                .value = share,
                                .limit = aim,
                                .aspect = chain.name,
                                .fix = "Simplify that level further."});
        }
    }
}

}  // namespace

extern const Rule missing_lods_rule{
    .name = "missing-lods",
    .group = "mesh",
    .summary = "A heavy model has no LODs, or weak ones",
    .why = "Far from the camera, a model's full detail costs as much as it does close up, and none of it shows.",
    .when =
        "A model with no LODs, or one mesh of a level, draws more than `unlodded_share` of the frame's triangles, "
        "unless its file is named as one LOD; or a LOD keeps a notable number of triangles beyond 50%, 25% and 10% of "
        "LOD0, with `lod_slack_share` to spare.",
    .fix =
        "Add levels with about 50%, 25% and 10% of the triangles. If the engine makes them, or the model is always "
        "close, turn this rule off for its path.",
    .engine_fixes = {{{Engine::godot, "In the Import dock, turn on Meshes > Generate LODs."},
                      {Engine::unity, "Give it a LOD Group with coarser meshes, named _LOD1, _LOD2 and so on."}}},
    .source = "Meta's Quest guidance",
    .thresholds = {&unlodded_share, &lod_slack_share},
    .side_effects = {{{Measure::geometry_bytes, 2}}},
    .model = check_model};

}  // namespace drawcost::inline rules
