#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold unused_index_share{"unused_index_share", 0.5, "the share of an index range that may be unused"};

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    if (!model.ships_as_stored) return;
    const auto unused = [](const PrimitiveFigures& primitive) {
        return 1 - static_cast<double>(primitive.vertices_used) / static_cast<double>(primitive.index_range);
    };
    const ModelFacts::Sum wasted = model.sum([&](const PrimitiveFigures& primitive) {
        if (primitive.index_range == 0 || unused(primitive) <= target[unused_index_share]) return 0.0;
        return static_cast<double>(primitive.vertices_shaded[model.reuse]) -
               static_cast<double>(primitive.vertices_used);
    });
    if (wasted.count == 0 || wasted.total < target.notable_vertices()) return;
    problems.push_back(
        {fmt::format("{}: {} of the index range is unused; the limit is {}. {} vertices are shaded in vain",
                     wasted.names(), percent_text(unused(*wasted.worst)), percent_text(target[unused_index_share]),
                     count_text(wasted.total)),
         wasted.total, target.notable_vertices()});
}

}  // namespace

extern const Rule sparse_indices_rule{
    .name = "sparse-indices",
    .group = "mesh",
    .summary = "A draw uses few of the vertices in its index range",
    .why =
        "Mali shades vertices in runs of neighbours, and its older GPUs shade the whole range. Those that no index "
        "names are wasted, as are the cache lines that hold them.",
    .when =
        "In a glTF model, more than `unused_index_share` of a range is unused, and the GPU shades a notable number of "
        "vertices beyond those used.",
    .fix = "Give each primitive its own compact run of vertices, as meshoptimizer's vertex fetch optimisation does.",
    .source = "Arm's PerfDoc",
    .thresholds = {&unused_index_share},
    .side_effects = {{{Measure::geometry_bytes, 2}}},
    .model = check_model};

}  // namespace drawcost::inline rules
