#pragma once

#include <vector>

#include "estimator/frame/compose/plan.h"

namespace drawcost::inline frame_model {

[[nodiscard]] inline double aspect_of(Resolution size) { return static_cast<double>(size.width) / size.height; }

/// The frame's cameras and its orbit, or else one camera that frames everything.
[[nodiscard]] std::vector<Camera> frame_views(const FramePlan& plan, double aspect);

/// The cameras of one pass in one view: one for each eye or cascade.
[[nodiscard]] std::vector<Camera> pass_cameras(const FramePlan& plan, const Pass& pass, const Camera& view,
                                               double view_aspect);

/// The camera keeps its vertical field of view on any screen.
[[nodiscard]] glm::dmat4 clip_from_world(const Camera& camera, double aspect);

}  // namespace drawcost::inline frame_model
