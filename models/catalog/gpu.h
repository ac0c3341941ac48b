#pragma once

#include <string>
#include <vector>

#include "models/catalog/facts.h"
#include "models/catalog/pipeline.h"
#include "models/catalog/shader_core.h"

namespace drawcost::inline models {

/// A GPU design, with no core count or clock: a Device adds those.
struct Gpu {
    std::string name;
    std::string title;
    std::string family;
    std::string checked_against;
    std::string platform;  ///< The only one that engines build for it, such as "ios". Empty for most.
    ShaderCore core;
    Pipeline pipeline;
    std::vector<Fact> facts;
};

}  // namespace drawcost::inline models
