// How engines choose what a view draws.
#pragma once

#include <utility>
#include <vector>

#include "estimator/frame/compose/plan.h"

namespace drawcost::inline frame_model {

[[nodiscard]] bool is_in_range(const ViewRange& range, const Camera& view, Resolution resolution);

/// A point is within a plane when their product is not negative.
using Planes = std::vector<glm::vec4>;
/// Whether no one plane has all of the box outside it.
[[nodiscard]] bool is_within(const Box& box, const Planes& planes);

/// The distances from the camera between which one of `pass.cascade_ends` lies.
[[nodiscard]] std::pair<float, float> cascade_range(const Pass& pass, const Camera& view, std::size_t cascade);
/// Around what can cast a shadow into that slice of the view. Empty for a pass without such cascades.
[[nodiscard]] Planes caster_planes(const FramePlan& plan, const Pass& pass, const Camera& view, double aspect,
                                   std::size_t cascade);

}  // namespace drawcost::inline frame_model
