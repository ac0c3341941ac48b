#include "base/process/progress.h"

#include <atomic>

#include "base/process/parallel.h"

namespace drawcost::inline base {

void parallel_for_with_progress(std::size_t count, const Progress& progress,
                                const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> done = 0;
    parallel_for_inputs(count, [&](std::size_t index) {
        work(index);
        if (progress) progress(++done, count);
    });
}

}  // namespace drawcost::inline base
