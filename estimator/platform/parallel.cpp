#include "estimator/platform/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include <optional>
#include <vector>

#include "models/base/input_error.h"

namespace drawcost {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    // A hook usually has one file, and should not pay for starting threads.
    if (count == 1)
        work(0);
    else if (count > 1)
        tbb::parallel_for(std::size_t{0}, count, work);
}

void parallel_for_inputs(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::vector<std::optional<InputError>> faults(count);
    parallel_for(count, [&](std::size_t index) {
        try {
            work(index);
        } catch (const InputError& fault) {
            faults[index] = fault;
        }
    });
    for (const std::optional<InputError>& fault : faults)
        if (fault) throw InputError(*fault);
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
