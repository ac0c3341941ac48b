#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold vertex_bytes{"vertex_bytes", 32, "bytes a vertex"};

constexpr double skinning_bytes = 8;

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    if (!model.ships_as_stored) return;
    const auto limit = [&](const PrimitiveFigures& primitive) {
        return target[vertex_bytes] + (primitive.bones > 0 ? skinning_bytes : 0);
    };
    const ModelFacts::Sum excess = model.sum([&](const PrimitiveFigures& primitive) {
        return (primitive.vertex_size.real() - limit(primitive)) * static_cast<double>(primitive.vertices_used);
    });
    if (excess.count == 0 || excess.total < target.notable_vertex_bytes().real()) return;
    problems.push_back(
        {fmt::format("{}: {} a vertex; the limit is {} B, which would save {} a frame", excess.names(),
                     to_text(excess.worst->vertex_size), limit(*excess.worst), to_text(Bytes{1} * excess.total)),
         excess.total, target.notable_vertex_bytes().real()});
}

}  // namespace

extern const Rule fat_vertices_rule{
    .name = "fat-vertices",
    .group = "mesh",
    .summary = "Vertices are larger than they need be",
    .why = "Every byte of a vertex is read from memory each frame, and traffic is what heats a phone.",
    .when =
        "A glTF model's vertices are over `vertex_bytes`, and the excess is notable against `vertex_gb_per_s`. Joints "
        "and weights may add 8 bytes.",
    .fix =
        "Quantise normals, tangents and texture coordinates to 8 or 16 bits, and drop the attributes that no material "
        "reads.",
    .source = "Android GPU Inspector's guide to vertex bandwidth",
    .thresholds = {&vertex_bytes},
    .model = check_model};

}  // namespace drawcost::inline rules
