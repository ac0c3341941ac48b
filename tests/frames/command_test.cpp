#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/frames/scenes.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

using Catch::Contains;

constexpr const char* engine = "/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb";

nlohmann::json frames_of(std::vector<std::string> words, int exit_code = 0) {
    words.insert(words.begin(), {"frame", "--format", "json"});
    const test::RunResult result = test::run(words);
    INFO(result.err);
    REQUIRE(result.exit_code == exit_code);
    return nlohmann::json::parse(result.out).at("frames");
}

}  // namespace

TEST_CASE("the engine's frame has the figures of the worked example") {
    const nlohmann::json frame = frames_of({engine, "--device", "honor-v20"}).at(0);
    const nlohmann::json& primitives = frame.at("primitives");
    CHECK(frame.at("device") == "honor-v20");
    CHECK(primitives.at("input") == 121496);
    CHECK(primitives.at("visible").get<int>() + primitives.at("culled").get<int>() == 121496);
    CHECK(frame.at("draw_calls") == 115);
    CHECK(frame.at("budget_clocks").get<double>() == Approx(9.6e6));
    CHECK(frame.at("budget_bytes") == 66666667);
    CHECK(frame.at("time_ms").get<double>() == Approx(frame.at("clocks").get<double>() / 720e3));
    CHECK(frame.at("overdraw").get<double>() ==
          Approx(frame.at("fragments").at("shaded").get<double>() / (2310 * 1080)));
    CHECK(frame.at("power_mw") > 0);
    CHECK(frame.at("assumptions").back().at("kind") == "power");
}

TEST_CASE("the sample frame runs on each tier, the same for any --jobs") {
    const std::string file = test::source_path("samples/frames/courtyard.frame.toml");
    const nlohmann::json frames = frames_of({file, "--resolution", "320x180", "--jobs", "1"});
    REQUIRE(frames.size() == 3);
    CHECK(frames[0].at("tier") == "low");
    CHECK(frames[0].at("device") == "redmi-note-9");
    CHECK(frames[0].at("passes").size() == 4);
    CHECK(frames[2].at("passes").at(1).at("msaa") == 4);
    CHECK(frames[1] == frames_of({file, "--resolution", "320x180", "--jobs", "3", "--tier", "mid"}).at(0));
}

TEST_CASE("the command line sets the budgets, and the text gives the verdict and its cause") {
    const test::FrameFolder folder;
    const std::string file = folder.write("fog.toml", "\xEF\xBB\xBF[pass.post]\r\nblend = true\r\nlayers = 90\r\n");
    const test::RunResult over = test::run({"frame", file, "--device", "honor-v20"});
    CHECK_THAT(over.out, Contains("over budget") && Contains("clocks over: pixel fill rate") && Contains("9.60 M") &&
                             Contains("66.7 MB"));
    CHECK(std::ranges::count(over.out, '\n') <= 24);
    const test::RunResult fits = test::run({"frame", file, "--device", "honor-v20", "--fps", "30", "--clock-share",
                                            "0.9", "--bandwidth", "3", "--details"});
    CHECK_THAT(fits.out, Contains(": fits") && Contains("21.6 M") && Contains("100 MB") && Contains("L2 miss rate"));
}

TEST_CASE("a project's tier brings its budgets, and slips are named") {
    const test::FrameFolder folder;
    folder.write("drawcost.toml",
                 "[tiers.low]\ndevices = ['honor-v20']\nresolution = '64x64'\nfps = 30\nbudgets.clock_share = 0.5");
    const nlohmann::json frame =
        frames_of({folder.write("away.toml",
                                "scene = 'sheet.gltf'\ncamera.away = { position = [0, 0, 5], target = [0, 0, 9] }")})
            .at(0);
    CHECK(frame.at("budget_clocks").get<double>() == Approx(12e6));
    CHECK_THAT(frame.at("assumptions").dump(), Contains("empty-view"));
}

TEST_CASE("a file that cannot be read is one error, and the others still run") {
    const test::FrameFolder folder;
    const auto [name, content] = GENERATE(table<const char*, const char*>({
        {"empty.toml", ""},
        {"cut.toml", "scene = 'she"},
        {"other.toml", "[package]\nname = 'x'"},
        {"lost.toml", "scene = 'gone.glb'"},
        {"notes.txt", "words"},
        {"empty.glb", ""},
    }));
    INFO(name);
    const nlohmann::json frames = frames_of(
        {folder.write(name, content), folder.path("sheet.gltf"), "--device", "pixel-6", "--resolution", "64x64"}, 2);
    CHECK(frames.at(0).contains("error"));
    CHECK(frames.at(1).at("primitives").at("visible") == 2);
}

}  // namespace drawcost
