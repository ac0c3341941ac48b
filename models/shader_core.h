#pragma once

#include "models/facts.h"

namespace drawcost {

/// What one shader core does in a clock: the `[core]` section of a GPU.
struct ShaderCore {
    int warp_size = 0;
    int max_threads = 0;  ///< Resident on one core at full occupancy.
    double fma_per_clock = 0;
    double samples_per_clock = 0;  ///< Bilinear.
};

[[nodiscard]] ShaderCore read_shader_core(FactReader& facts);

}  // namespace drawcost
