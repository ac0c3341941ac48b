#include "base/process/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include "base/input_error.h"

namespace drawcost::inline base {
namespace {

/// The limit of with_jobs, on the thread that called it. An arena keeps it from the library's host, which may use TBB
/// too. TBB's own threads need none, since their work stays in the arena that it came from.
class ThreadLimit {
public:
    explicit ThreadLimit(int most) : jobs(most), arena(most), outer_(std::exchange(current, this)) {}
    ThreadLimit(const ThreadLimit&) = delete;
    ThreadLimit& operator=(const ThreadLimit&) = delete;
    ~ThreadLimit() { current = outer_; }

    static inline thread_local ThreadLimit* current = nullptr;
    int jobs;
    tbb::task_arena arena;

private:
    ThreadLimit* outer_;
};

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    ThreadLimit* const limit = ThreadLimit::current;
    const auto spread = [&] { tbb::parallel_for(std::size_t{0}, count, work); };
    // A hook usually has one file, and should not pay for starting threads.
    if (count <= 1 || (limit && limit->jobs == 1))
        for (std::size_t index = 0; index < count; ++index) work(index);
    else if (limit)
        limit->arena.execute(spread);
    else
        spread();
}

void isolated(const std::function<void()>& work) {
    ThreadLimit* const limit = ThreadLimit::current;
    const auto isolate = [&] { tbb::this_task_arena::isolate(work); };
    if (limit && limit->jobs > 1)
        limit->arena.execute(isolate);
    else
        isolate();
}

void parallel_for_inputs(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::vector<std::exception_ptr> faults(count);
    std::atomic<std::size_t> first_fault = count;
    parallel_for(count, [&](std::size_t index) {
        if (index > first_fault) return;
        try {
            work(index);
        } catch (const InputError&) {
            faults[index] = std::current_exception();
            std::size_t known = first_fault;
            while (index < known && !first_fault.compare_exchange_weak(known, index)) {
            }
        }
    });
    if (first_fault < count) std::rethrow_exception(faults[first_fault]);
}

void with_jobs(int jobs, const std::function<void()>& work) {
    std::optional<ThreadLimit> limit;
    if (jobs == 1 || (jobs > 1 && jobs < tbb::this_task_arena::max_concurrency())) limit.emplace(jobs);
    work();
}

}  // namespace drawcost::inline base
