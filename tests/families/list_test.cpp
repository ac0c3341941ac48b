#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost {

using Catch::Contains;

TEST_CASE("list shows specifications, sources and evidence") {
    CHECK_THAT(test::run({"list", "gpus"}).out, Contains("adreno-660") && Contains("datasheet only"));
    CHECK_THAT(test::run({"list", "devices", "Steam-Deck"}).out, Contains("hardware.cores") && Contains("Valve"));
    const nlohmann::json quest =
        nlohmann::json::parse(test::run({"list", "devices", "quest-2", "--format", "json"}).out)["devices"][0];
    CHECK(quest["gpu"] == "adreno-650");
    CHECK(quest["clock_mhz"] == 490);
    CHECK(test::run({"list", "gpu"}).exit_code == 2);
    CHECK_THAT(test::run({"list", "gpus", "adreno-66"}).err, Contains("did you mean 'adreno-660'"));
}

TEST_CASE("a GPU of a known family is one file") {
    const test::TempFolder folder;
    folder.write("gpus/adreno-735.toml", "inherits = 'adreno-740'\n[tile]\nmemory_kib = 1536\n");
    const test::RunResult result = test::run({"occupancy", "--models", folder.path(), "--gpu", "adreno-735", "--cores",
                                              "4", "--clock-mhz", "1000", "--block", "64"});
    CHECK_THAT(result.out, Contains("1,024 lanes") && Contains("2.05 TFLOPS"));
}

TEST_CASE("a frame takes overrides for clock, cores and bandwidth") {
    const auto time_with = [](const std::vector<std::string>& options) -> double {
        std::vector<std::string> words{"frame",    test::source_path("tests/frames/measured/streaming.frame.toml"),
                                       "--tier",   "buffers-267",
                                       "--device", "quest-3",
                                       "--format", "json"};
        words.insert(words.end(), options.begin(), options.end());
        return nlohmann::json::parse(test::run(words).out)["frames"][0]["time_ms"];
    };
    // 534 MB at 66% of 10 GB/s, and then through a port of 32 bytes at 100 MHz.
    CHECK(time_with({"--memory-gb-per-s", "10"}) == Approx(80.9).epsilon(0.01));
    CHECK(time_with({"--cores", "1", "--clock-mhz", "100"}) == Approx(166.9).epsilon(0.01));
}

}  // namespace drawcost
