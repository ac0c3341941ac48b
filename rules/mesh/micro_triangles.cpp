#include <cmath>

#include "rules/facts/frame_facts.h"
#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold missed_sample_share{"missed_sample_share", 0.1,
                                        "the share of front-facing triangles that may cover no pixel"};

void check_model(const ModelFacts& model, const Target& target, Problems& problems) {
    const MeshFigures& figures = model.figures;
    const double diagonal = std::hypot(target.resolution().width, target.resolution().height);
    if (!figures.lods.empty() || figures.micro_triangle_size <= diagonal ||
        static_cast<double>(figures.triangles_drawn) < target.notable_vertices() || !model.is_one_object())
        return;
    const double pixels = micro_triangle_pixels * std::pow(diagonal / figures.micro_triangle_size, 2);
    problems.push_back(
        {fmt::format("its {} triangles cover {:.1f} pixels each even when it spans {}; the limit is {}",
                     with_commas(figures.triangles_drawn), pixels, to_text(target.resolution()), micro_triangle_pixels),
         figures.micro_triangle_size, diagonal});
}

void check_frame(const FrameFacts& facts, const Target& target, Problems& problems) {
    const PrimitiveCounts& counts = facts.frame.cost.counters.primitives;
    const auto missed = static_cast<double>(counts.sample_culled);
    const double share = missed / std::max(missed + static_cast<double>(counts.visible), 1.0);
    if (share <= target[missed_sample_share] || missed < target.notable_vertices()) return;
    problems.push_back({fmt::format("{} triangles, {} of those that face the camera, cover no pixel; the limit is {}",
                                    count_text(missed), percent_text(share), percent_text(target[missed_sample_share])),
                        share, target[missed_sample_share]});
}

}  // namespace

extern const Rule micro_triangles_rule{
    .name = "micro-triangles",
    .group = "mesh",
    .summary = "Triangles are too small to see",
    .why =
        "Pixels are shaded in 2x2 quads, so a triangle of a few pixels wastes most of its lanes, and one that misses "
        "every pixel wastes its vertices too.",
    .when =
        "A model with no LODs has triangles under 10 pixels even when it spans the screen; or over "
        "`missed_sample_share` of a frame's front-facing triangles cover no pixel, and they are a notable number.",
    .fix = "Simplify the mesh and bake its detail into a normal map, or add LODs.",
    .source = "Arm's GPU counter guides",
    .thresholds = {&missed_sample_share},
    .side_effects = {{{Measure::geometry_bytes, 2}, {Measure::texture_bytes, any_factor}}},
    .model = check_model,
    .frame = check_frame};

}  // namespace drawcost::inline rules
