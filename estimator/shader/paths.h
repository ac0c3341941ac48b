#pragma once

#include <span>
#include <vector>

#include "estimator/shader/control.h"
#include "estimator/shader/program.h"

namespace drawcost::shader {

enum class Way {
    shortest,
    longest,
    warp,      ///< The longest side of a uniform branch, and both sides of a divergent one.
    expected,  ///< Each side half of the time; at a divergent branch, some warps run both.
};

/// How often each block runs on one way through the program. `cost` is by block, and is what makes a way short or
/// long. Branches are taken to be independent of one another.
[[nodiscard]] std::vector<double> block_frequencies(const Program& program, const Control& control, Way way,
                                                    std::span<const double> cost);

}  // namespace drawcost::shader
