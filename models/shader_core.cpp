#include "models/shader_core.h"

namespace drawcost {

ShaderCore read_shader_core(FactReader& facts) {
    return {.warp_size = facts.count("core.warp_size"),
            .max_threads = facts.count("core.max_threads"),
            .fma_per_clock = facts.positive("core.fma_per_clock"),
            .samples_per_clock = facts.positive("core.samples_per_clock")};
}

}  // namespace drawcost
