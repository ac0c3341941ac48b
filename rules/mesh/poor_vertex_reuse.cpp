#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold vertices_per_triangle{"vertices_per_triangle", 1.5, "vertices shaded for each triangle"};

/// Even an optimised mesh shades some vertices twice.
constexpr double repeats_of_a_good_order = 1.4;

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    const double limit = target[vertices_per_triangle];
    const auto ratio = [&](const PrimitiveFigures& primitive) {
        return static_cast<double>(primitive.vertices_shaded[model.reuse]) / static_cast<double>(primitive.triangles);
    };
    const ModelFacts::Sum repeats = model.sum([&](const PrimitiveFigures& primitive) {
        if (!model.ships_as_stored || primitive.triangles == 0 || ratio(primitive) < limit) return 0.0;
        const double distinct =
            static_cast<double>(primitive.vertices_used) - static_cast<double>(primitive.duplicate_vertices);
        return static_cast<double>(primitive.vertices_shaded[model.reuse]) - distinct * repeats_of_a_good_order;
    });
    if (repeats.count == 0 || repeats.total < target.notable_vertices()) return;
    problems.push_back(
        {fmt::format("{}: {:.2f} vertices shaded for each triangle; the limit is {}. About {} are needless",
                     repeats.names(), ratio(*repeats.worst), limit, count_text(repeats.total)),
         repeats.total, target.notable_vertices()});
}

}  // namespace

extern const Rule poor_vertex_reuse_rule{
    .name = "poor-vertex-reuse",
    .group = "mesh",
    .summary = "Too many vertices are shaded for each triangle",
    .why = "A well-ordered, smooth mesh shades about 0.7 vertices a triangle. One with no sharing shades 3.",
    .when =
        "Primitives shade `vertices_per_triangle` or more, and a notable number of those are repeats: copies of a "
        "vertex, or one that left the cache. Order counts only in glTF, since engines reorder other formats.",
    .fix = "Weld equal vertices, and reorder for the vertex cache, as `gltfpack` and meshoptimizer do.",
    .source = "Arm's GPU counter guides",
    .thresholds = {&vertices_per_triangle},
    .model = check_model};

}  // namespace drawcost::inline rules
