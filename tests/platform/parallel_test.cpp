#include "base/process/parallel.h"

#include <catch2/catch.hpp>
#include <mutex>
#include <set>
#include <thread>

namespace drawcost {

TEST_CASE("nested work is all done, and with one job by the calling thread") {
    const int jobs = GENERATE(1, 2, 3);
    std::mutex mutex;
    std::set<std::thread::id> threads;
    std::set<std::size_t> done;
    with_jobs(jobs, [&] {
        parallel_for(8, [&](std::size_t outer) {
            parallel_for(8, [&](std::size_t inner) {
                std::this_thread::sleep_for(std::chrono::microseconds(200));
                const std::scoped_lock lock(mutex);
                threads.insert(std::this_thread::get_id());
                done.insert(outer * 8 + inner);
            });
        });
    });
    CHECK(done.size() == 64);
    if (jobs == 1) CHECK(threads == std::set{std::this_thread::get_id()});
}

}  // namespace drawcost
