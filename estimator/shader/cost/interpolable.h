#pragma once

#include "estimator/asset/shader/shader_traits.h"
#include "estimator/shader/cost/program.h"

namespace drawcost::shader {

/// The arithmetic of a fragment shader that is linear in its varyings. Interpolation is linear too, so the vertex
/// shader could do it and give the same picture.
[[nodiscard]] InterpolableWork find_interpolable_work(const Program& program);

}  // namespace drawcost::shader
