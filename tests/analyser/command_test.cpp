#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost::test {
namespace {

using Catch::Contains;
using Json = nlohmann::json;

const std::string smear = source_path("tests/cases/uniform-loop/smear.frag");

Json costs_of(const RunResult& result, std::size_t shader = 0) {
    return Json::parse(result.out).at("shaders").at(shader).at("costs");
}

std::string flat_color(const std::string& expression) {
    return "#version 450\nlayout(location = 0) in vec4 tint;\nlayout(location = 0) out vec4 color;\nvoid main() { "
           "color = " +
           expression + "; }";
}

}  // namespace

TEST_CASE("a loop bounded by a uniform has a formula, and takes a value") {
    const RunResult text = run({"shader", smear, "--gpu", "mali-g78"});
    CHECK(text.exit_code == 0);
    CHECK_THAT(text.out, Contains("0.75 + 0.25 x taps texture cycles") && Contains("3 + taps samples") &&
                             Contains("smear.frag:9"));

    const Json cost =
        costs_of(run({"shader", smear, "--gpu", "mali-g78", "--assume", "taps=9", "--format", "json"})).at(0);
    CHECK(cost["texture_samples"]["longest"] == 12);
    CHECK(cost["texture_samples"]["total"] == 4);
    CHECK(cost["cycles"]["longest"]["texture"] == 3);
    CHECK(costs_of(run({"shader", smear, "--gpu", "mali-g78", "--format", "json"}))
              .at(0)["texture_samples"]["shortest"] == 3);
}

TEST_CASE("the datasheets' rates come out for each generation") {
    // Four 32-bit products, and four components to interpolate.
    const auto [gpu, fma, varying] = GENERATE(table<std::string, double, double>({
        {"mali-g76", 4. / 24, 4. / 8},
        {"mali-g78", 4. / 32, 4. / 8},
        {"mali-g710", 4. / 64, 4. / 16},
        {"mali-g925", 4. / 128, 4. / 32},
    }));
    const TempFolder folder;
    const Json cycles =
        costs_of(run({"shader", folder.write("a.frag", flat_color("tint * tint")), "--gpu", gpu, "--format", "json"}))
            .at(0)["cycles"]["total"];
    CHECK(cycles["fma"].get<double>() == Approx(fma));
    CHECK(cycles["varying"].get<double>() == Approx(varying));
}

TEST_CASE("the text tells uniform branches from divergent ones") {
    const TempFolder folder;
    const RunResult result = run({"shader", folder.write("a.frag", R"(#version 450
layout(location = 0) in vec4 uv;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform Values { float detail; };
layout(location = 0) out vec4 color;
void main() {
    if (uv.x > 0.0) color = texture(picture, uv.xy); else color = texture(picture, uv.zw);
    if (detail > 0.0) color *= texture(picture, uv.yx);
})"),
                                  "--gpu", "mali-g78"});
    CHECK_THAT(result.out, Contains("divergent branches: a.frag:7\n") && Contains("uniform branches: a.frag:8\n") &&
                               Contains("a warp may pay both sides, 0.25 + 0.25 cycles"));
}

TEST_CASE("two versions compare in one table") {
    const TempFolder folder;
    const RunResult result = run({"shader", folder.write("old.frag", flat_color("tint")),
                                  folder.write("new.frag", flat_color("tint.xxyy")), "--gpu", "mali-g78", "--compare"});
    CHECK_THAT(result.out, Contains("old.frag") && Contains("new.frag") && Contains("-50%"));
}

TEST_CASE("a program drops the varyings that are never read") {
    const TempFolder folder;
    const std::string vertex = folder.write("a.vert", R"(#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 extra;
layout(location = 0) out vec4 tint;
layout(location = 1) out vec4 unread;
void main() { gl_Position = tint = position; unread = extra; })");
    std::vector<std::string> words{"shader",   vertex, folder.write("a.frag", flat_color("tint")), "--gpu", "mali-g78",
                                   "--format", "json"};
    // Attributes, plus 16-byte lines of output, plus one.
    CHECK(costs_of(run(words)).at(1)["cycles"]["total"]["load_store"] == 2 + 2 + 1);
    words.emplace_back("--program");
    CHECK(costs_of(run(words)).at(1)["cycles"]["total"]["load_store"] == 1 + 1 + 1);
}

TEST_CASE("lines are shown through an include") {
    const TempFolder folder;
    folder.write("lib.glsl", "vec4 squared(vec4 x) {\r\n    return x * x;\r\n}\r\n");
    std::string source = flat_color("squared(tint)");
    source.insert(source.find("void main"), "#include \"lib.glsl\"\n");
    const RunResult result = run({"shader", folder.write("a.frag", source), "--gpu", "mali-g78", "--lines"});
    CHECK_THAT(result.out, Contains("lib.glsl") && Contains("2      return x * x;\n") && Contains("5  void main()"));
}

TEST_CASE("a bad input gets one line and exit code 2, and the others are still priced") {
    const TempFolder folder;
    folder.write("empty.frag", "");
    folder.write("cut.spv", std::string("\x03\x02\x23\x07\0\0\1\0", 8));
    const std::string bad = folder.path(GENERATE("missing.frag", "empty.frag", "cut.spv"));
    const RunResult result =
        run({"shader", bad, folder.write("good.frag", flat_color("tint")), "--gpu", "mali-g78", "--format", "json"});
    CHECK(result.exit_code == 2);
    CHECK(std::ranges::count(result.err, '\n') == 1);
    CHECK(Json::parse(result.out)["shaders"][0].contains("error"));
    CHECK(costs_of(result, 1).size() == 1);
}

TEST_CASE("bad usage names its cause") {
    const auto [option, value, message] = GENERATE(table<std::string, std::string, std::string>({
        {"--gpu", "mali-g87", "did you mean 'mali-g"},
        {"--assume", "taps", "must be a name, '=' and a number"},
        {"--assume", "tapz=3", "no shader reads a uniform of that name"},
        {"--format", "xml", "--format"},
    }));
    const RunResult result = run({"shader", smear, "--gpu", "mali-g78", option, value});
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.err, Contains(message));
}

}  // namespace drawcost::test
