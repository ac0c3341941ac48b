#include "estimator/platform/worker.h"

#include <atomic>
#include <catch2/catch.hpp>
#include <cstdlib>
#include <thread>

#include "estimator/platform/parallel.h"

namespace drawcost {
namespace {

std::string obey(std::string_view request, const FileSource& files) {
    static int jobs_served = 0;
    ++jobs_served;
    if (request == "count") return std::to_string(jobs_served);
    if (request == "crash") std::abort();
    if (request == "refuse") throw InputError({"inner.glsl", 7}, "is wrong");
    if (request == "throw") throw std::runtime_error("lost its way");
    if (request == "allocate") {
        const std::string large(400'000'000, 'x');
        return large.substr(large.size() - 1);
    }
    if (request == "sleep") std::this_thread::sleep_for(std::chrono::minutes(1));
    for (std::atomic<bool> spinning{request == "spin"}; spinning;) {
    }
    if (request.starts_with("has ")) return files.exists(std::string(request.substr(4))) ? "yes" : "no";
    if (request.starts_with("read ")) return std::string(files.read(std::string(request.substr(5))).text());
    return std::string(request);
}

const WorkerJob job("test job", obey);

/// Holds one file, which is not on the disk.
class OneFile final : public FileSource {
public:
    [[nodiscard]] bool exists(const std::string& path) const override { return path == "staged"; }
    [[nodiscard]] FileData load(const std::string& path) const override {
        if (!exists(path)) throw InputError({path}, "is not staged");
        return FileData::from_text(path, "content");
    }
};

std::string ask(std::string_view request, const WorkerLimits& limits = {}) {
    return job.run("a.fbx", request, OneFile(), limits);
}

}  // namespace

TEST_CASE("a worker lives from one job to the next, through a refusal too") {
    const int before = std::stoi(ask("count"));
    CHECK_THROWS_WITH(ask("refuse"), "inner.glsl:7: is wrong");
    CHECK(std::stoi(ask("count")) == before + 2);
}

TEST_CASE("a worker reads files through its caller's source") {
    CHECK(ask("has staged") == "yes");
    CHECK(ask("has other") == "no");
    CHECK(ask("read staged") == "content");
    CHECK_THROWS_WITH(ask("read other"), "other: is not staged");
}

TEST_CASE("a worker's failure is one error, and the next job runs") {
    CHECK_THROWS_WITH(ask("crash"), "a.fbx: the test job crashed on it");
    CHECK_THROWS_WITH(ask("throw"), "a.fbx: the test job failed: lost its way");
    const WorkerLimits brief{.time = {0.05}};
    CHECK_THROWS_WITH(ask("spin", brief), "a.fbx: the test job did not finish within its limit of 0.05 s");
    CHECK_THROWS_WITH(ask("sleep", brief), "a.fbx: the test job did not finish within its limit of 0.05 s");
    // AddressSanitizer aborts where the allocator would throw.
    CHECK_THROWS_WITH(ask("allocate", {.memory = {100'000'000}}),
                      Catch::Contains("needed more than its limit of 100 MB") || Catch::Contains("crashed"));
    CHECK(ask("again") == "again");
}

TEST_CASE("threads get their own answers from workers") {
    std::vector<std::string> answers(40);
    const auto request = [](std::size_t index) { return std::string(index * 20'000, 'x') + std::to_string(index); };
    parallel_for(answers.size(), [&](std::size_t index) { answers[index] = ask(request(index)); });
    for (std::size_t index = 0; index < answers.size(); ++index) CHECK((answers[index] == request(index)));
}

}  // namespace drawcost
