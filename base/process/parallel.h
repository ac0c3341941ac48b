#pragma once

#include <cstddef>
#include <functional>

namespace drawcost::inline base {

/// Calls `work(i)` for each i below `count`, spread over the threads allowed. Calls may nest.
/// Write results by index, so that they do not depend on the number of threads.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// As parallel_for, where calls may throw InputError. The fault of the lowest index is thrown, on any number of
/// threads, and calls above it may be left out.
void parallel_for_inputs(std::size_t count, const std::function<void(std::size_t)>& work);

/// Runs `work`, whose parallel_for calls take up no other work while they wait. It may then hold a lock.
void isolated(const std::function<void()>& work);

/// Runs `work` with at most `jobs` threads for its parallel_for calls; 0 allows one for each core.
void with_jobs(int jobs, const std::function<void()>& work);

}  // namespace drawcost::inline base
