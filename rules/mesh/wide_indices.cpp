#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    if (!model.ships_as_stored) return;
    const ModelFacts::Sum excess = model.sum([](const PrimitiveFigures& primitive) {
        const bool needless = primitive.index_size == Bytes{4} && primitive.vertices < 65536;
        return needless ? 2 * static_cast<double>(primitive.indices) : 0;
    });
    if (excess.count == 0 || excess.total < target.notable_vertex_bytes().real()) return;
    problems.push_back(
        {fmt::format("{}: 32-bit indices for {} vertices; 16 bits reach 65,535, and would save {} a frame",
                     excess.names(), with_commas(excess.worst->vertices), to_text(Bytes{1} * excess.total)),
         excess.total, target.notable_vertex_bytes().real()});
}

}  // namespace

extern const Rule wide_indices_rule{
    .name = "wide-indices",
    .group = "mesh",
    .summary = "32-bit indices where 16 bits would do",
    .why = "They double the memory and the traffic of an index buffer, for nothing.",
    .when = "A glTF primitive of under 65,536 vertices has 32-bit indices, and the excess is notable traffic.",
    .fix = "Export 16-bit indices.",
    .source = "Unity's Project Auditor",
    .model = check_model};

}  // namespace drawcost::inline rules
