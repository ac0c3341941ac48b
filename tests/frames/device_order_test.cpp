#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "tests/frames/scenes.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

/// Their compilers unroll loops of different sizes.
const std::vector<std::string> devices{"pixel-6", "galaxy-s21", "honor-v20", "redmi-note-11", "steam-deck", "rtx-2080"};

/// What the loop does on few trips or none is known only to a compiler that unrolls it.
std::string looping_shader(unsigned trips, unsigned filler, const std::string& rare) {
    std::string body;
    for (unsigned i = 0; i < filler; ++i) body += "c.x = c.x * p.y + c.y; c.y = c.y * p.z + c.x;\n";
    return fmt::format(R"(#version 450
        layout(location = 0) in vec4 p; layout(location = 1) in vec4 q; layout(location = 0) out vec4 c;
        layout(binding = 0) uniform sampler2D image;
        void main() {{ c = p; for (int i = 0; i < {}; i++) {{ {} {} }} }})",
                       trips, rare, body);
}

std::map<std::string, nlohmann::json> by_device(const std::vector<std::string>& words) {
    const test::RunResult result = test::run(words);
    INFO(result.err);
    REQUIRE(result.exit_code <= 1);
    const nlohmann::json output = nlohmann::json::parse(result.out);
    std::map<std::string, nlohmann::json> entries;
    for (const nlohmann::json& frame : output.at("frames")) entries[frame.at("device")].push_back(frame);
    for (const nlohmann::json& asset : output.value("assets", nlohmann::json::array()))
        for (const nlohmann::json& cost : asset.at("costs")) entries[cost.at("device")].push_back(cost);
    return entries;
}

}  // namespace

TEST_CASE("a device samples as its own compiler's code does, whichever device comes first") {
    const test::FrameFolder folder;
    folder.write("loop.frag", looping_shader(32, 12, "if (i < 2) c += texture(image, p.xy + float(i) * 0.01);"));
    const std::string file = folder.write("a.frame.toml", "[pass.main]\nkind = 'post'\nfragment = 'loop.frag'\n");
    auto frames = by_device({"frame", file, "--format", "json", "--resolution", "1280x720", "--device", "galaxy-s21",
                             "--device", "pixel-6"});
    CHECK(frames["pixel-6"].at(0).at("samples").at("total") == 2 * 1280 * 720);
}

TEST_CASE("each device alone equals each device in any company") {
    const unsigned seed = GENERATE(range(0U, 8U));
    INFO("seed " << seed);
    std::mt19937 random(seed);
    const std::array rare{"if (i < 2) c += texture(image, p.xy + float(i));", "if (i * i == 7) c += q;",
                          "if (i * i == 7 && c.x > 0.5) discard;", "if (i * i == 7) c += texture(image, q.xy);"};
    const test::FrameFolder folder;
    folder.write("loop.frag", looping_shader(random() % 2 == 0 ? 16 : 32, 8 + static_cast<unsigned>(random() % 8),
                                             rare.at(seed % rare.size())));
    folder.write("mesh.vert", R"(#version 450
        layout(location = 0) in vec4 position; layout(location = 0) out vec4 p; layout(location = 1) out vec4 q;
        void main() { gl_Position = p = position; q = sin(position) * position.x; })");
    const std::string file = folder.write(
        "a.frame.toml",
        "scene = 'sheet.gltf'\nresolution = '64x64'\n[pass.forward]\nvertex = 'mesh.vert'\nfragment = 'loop.frag'\n");
    // The report holds the check's costs, the frame's figures and its advice.
    const auto results = [&](std::span<const std::string> company) {
        const std::vector<std::string> names(company.begin(), company.end());
        folder.write("drawcost.toml",
                     "frames = ['a.frame.toml']\n[tiers.all]\ndevices = " + nlohmann::json(names).dump());
        std::vector<std::string> words{"frame", file, "--format", "json"};
        for (const std::string& device : company) words.insert(words.end(), {"--device", device});
        return std::pair(by_device(words), by_device({"report", folder.path(), "--no-cache", "--format", "json"}));
    };
    std::vector<std::string> company = devices;
    std::ranges::shuffle(company, random);
    company.resize(3 + random() % 2);
    const auto [frames, reports] = results(company);
    for (const std::string& device : company) {
        INFO(device);
        const auto [frame, report] = results({&device, 1});
        CHECK(nlohmann::json::diff(frame.at(device), frames.at(device)) == nlohmann::json::array());
        CHECK(nlohmann::json::diff(report.at(device), reports.at(device)) == nlohmann::json::array());
    }
}

}  // namespace drawcost
