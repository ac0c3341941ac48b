#pragma once

#include <span>

#include "estimator/asset/shader/shader_traits.h"
#include "estimator/shader/cost/program.h"

namespace drawcost::shader {

/// Adds what one part of a shader does. `frequencies` says how often each block runs.
void add_traits(const Program& program, std::span<const double> frequencies, ShaderTraits& traits);

}  // namespace drawcost::shader
