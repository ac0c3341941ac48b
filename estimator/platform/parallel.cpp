#include "estimator/platform/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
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
    std::atomic<std::size_t> first_fault = count;
    parallel_for(count, [&](std::size_t index) {
        if (index > first_fault) return;
        try {
            work(index);
        } catch (const InputError& fault) {
            faults[index] = fault;
            std::size_t known = first_fault;
            while (index < known && !first_fault.compare_exchange_weak(known, index)) {
            }
        }
    });
    if (first_fault < count) throw InputError(*faults[first_fault]);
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
