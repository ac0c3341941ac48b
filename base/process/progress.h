#pragma once

#include <cstddef>
#include <functional>

namespace drawcost::inline base {

/// Told how many of `total` steps are done, from any thread. It may be empty.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// As parallel_for_inputs, with each call as one step.
void parallel_for_with_progress(std::size_t count, const Progress& progress,
                                const std::function<void(std::size_t)>& work);

}  // namespace drawcost::inline base
