#pragma once

// The assumptions that stand in for what a frame does not say, and for shaders that are priced but not run.

#include "estimator/frame/plan.h"

namespace drawcost {

/// For a Shading that has its traits and textures.
void note_draw_guesses(const Shading& shading, std::vector<Assumption>& assumptions);
/// Where the camera and the sun are.
void note_view_guesses(FramePlan& plan);

}  // namespace drawcost
