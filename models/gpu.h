#pragma once

#include <string>
#include <vector>

#include "models/facts.h"
#include "models/pipeline.h"
#include "models/shader_core.h"

namespace drawcost {

/// A GPU design, with no core count or clock: a Device adds those.
struct Gpu {
    std::string name;
    std::string title;
    std::string family;
    std::string checked_against;
    ShaderCore core;
    Pipeline pipeline;
    std::vector<Fact> facts;
};

}  // namespace drawcost
