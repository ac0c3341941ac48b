#pragma once

#include "models/facts.h"

namespace drawcost {

/// The fixed-function hardware around the shader cores: how a GPU turns draws into fragments and bytes.
struct Pipeline {
    double pixels_per_clock = 0;  ///< On one core.
};

[[nodiscard]] Pipeline read_pipeline(FactReader& facts);

}  // namespace drawcost
