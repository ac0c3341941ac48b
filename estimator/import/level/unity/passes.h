#pragma once

#include "estimator/import/level/unity/renderers.h"

namespace drawcost::unity {

/// Unity's cameras and lights point along their +Z, and ours along -Z.
[[nodiscard]] glm::mat4 facing_minus_z(const glm::mat4& world);

/// The passes that the URP asset or the quality level sets, for one camera. `settings` is the scene's RenderSettings.
void add_camera_passes(const Context& context, const Entity* camera, const Value& settings);

}  // namespace drawcost::unity
