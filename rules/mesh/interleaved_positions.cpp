#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

/// Less than this is padding.
constexpr double least_attribute_bytes = 4;

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    if (!model.ships_as_stored) return;
    const ModelFacts::Sum dragged = model.sum([](const PrimitiveFigures& primitive) {
        const double others = primitive.position_stream_size.real() - primitive.position_size.real();
        return others < least_attribute_bytes ? 0 : others * static_cast<double>(primitive.vertices_used);
    });
    if (dragged.count == 0 || dragged.total < target.notable_vertex_bytes().real()) return;
    problems.push_back({fmt::format("{}: placing a vertex reads {} where it needs {}, which wastes {} a pass",
                                    dragged.names(), to_text(dragged.worst->position_stream_size),
                                    to_text(dragged.worst->position_size), to_text(Bytes{1} * dragged.total)),
                        dragged.total, target.notable_vertex_bytes().real()});
}

}  // namespace

extern const Rule interleaved_positions_rule{
    .name = "interleaved-positions",
    .group = "mesh",
    .summary = "Positions share a stream with other attributes",
    .why =
        "Tiling GPUs, shadow passes and depth passes read positions first and alone. Whatever is interleaved with them "
        "is read too, even for triangles that are then culled.",
    .when = "In a glTF model, the other attributes in the position's stream add up to notable traffic.",
    .fix = "Keep positions, joints and weights in one vertex buffer, and the rest in another.",
    .source = "Android GPU Inspector's guide to vertex bandwidth; meshoptimizer",
    .model = check_model};

}  // namespace drawcost::inline rules
