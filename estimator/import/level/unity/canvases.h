#pragma once

#include <vector>

#include "estimator/import/level/unity/renderers.h"

namespace drawcost::unity {

/// One draw for each canvas, from the rectangles of its images and text as they are saved.
[[nodiscard]] std::vector<Draw> canvas_draws(const Context& context, bool is_portrait);

}  // namespace drawcost::unity
