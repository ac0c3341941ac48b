#include "estimator/platform/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

namespace drawcost {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    // A hook usually has one file, and should not pay for starting threads.
    if (count == 1)
        work(0);
    else if (count > 1)
        tbb::parallel_for(std::size_t{0}, count, work);
}

void with_jobs(int jobs, const std::function<void()>& work) {
    if (jobs == 0) {
        work();
        return;
    }
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(jobs));
    work();
}

}  // namespace drawcost
