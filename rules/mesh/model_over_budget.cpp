#include <cmath>

#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold model_triangles{
    "model_triangles", {}, "triangles that one model draws; `frame_triangles` unless set"};
constexpr Threshold model_file_mb{"model_file_mb", {}, "a model on disk; none unless set"};

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    const auto triangles = static_cast<double>(model.figures.triangles_drawn);
    if (const double budget = triangle_budget(target); triangles > budget) {
        problems.push_back(
            {.message = fmt::format("{} triangles drawn; the budget is {}{}", count_text(triangles), count_text(budget),
                                    std::isinf(target[model_triangles]) ? " for a whole frame" : ""),
             .value = triangles,
             .limit = budget,
             .aspect = "triangles"});
    }
    if (const double budget = target[model_file_mb] * 1e6; model.file_bytes.real() > budget) {
        problems.push_back({.message = fmt::format("{} on disk; the budget is {}", to_text(model.file_bytes),
                                                   to_text(Bytes{1} * budget)),
                            .value = model.file_bytes.real(),
                            .limit = budget,
                            .aspect = "file size",
                            .fix = "Compress its meshes and textures, or make them smaller."});
    }
}

}  // namespace

double triangle_budget(const Target& target) {
    return std::isinf(target[model_triangles]) ? target.frame_triangles() : target[model_triangles];
}

extern const Rule model_over_budget_rule{
    .name = "model-over-budget",
    .group = "mesh",
    .severity = Severity::error,
    .summary = "A model has too many triangles, or too large a file",
    .why = "Every triangle that is drawn is transformed and binned, whether or not it is seen.",
    .when = "It draws more than `model_triangles`, or it takes more than `model_file_mb` with its buffers and images.",
    .fix = "Simplify the model, or split it into parts that can be culled.",
    .source = "VRChat's performance ranks; Khronos's asset creation guidelines",
    .thresholds = {&model_triangles, &model_file_mb},
    .side_effects = {{{Measure::draws, any_factor}}},
    .model = check_model};

}  // namespace drawcost::inline rules
