#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/frames/scenes.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

using Catch::Contains;
using nlohmann::json;

constexpr const char* config =
    "frames = ['a.frame.toml']\nexclude = ['*.gltf', '*.metal', '*.svg', '*.gdshader']\n[tiers.low]\ndevices = "
    "'honor-v20'\nresolution = "
    "'64x64'\n";

json json_of(std::vector<std::string> words, int exit_code = 0) {
    words.insert(words.end(), {"--format", "json"});
    const test::RunResult result = test::run(words);
    INFO(result.err);
    REQUIRE(result.exit_code == exit_code);
    return json::parse(result.out);
}

/// Writes "edited.gltf", which is "sheet.gltf" with a JSON patch applied.
void edit_sheet(const test::FrameFolder& folder, const char* patch) {
    folder.write("edited.gltf",
                 json::parse(test::read_file(folder.path("sheet.gltf"))).patch(json::parse(patch)).dump());
}

constexpr const char* lost_texture = R"([{"op":"add","path":"/images","value":[{"uri":"lost.png"}]},
    {"op":"add","path":"/textures","value":[{"source":0}]},
    {"op":"add","path":"/materials/0/pbrMetallicRoughness","value":{"baseColorTexture":{"index":0}}}])";
constexpr const char* edited_scene = "scene = 'edited.gltf'\n[pass.forward]\n";

}  // namespace

TEST_CASE("a frame that lacks a part is incomplete in every command") {
    const auto [kind, patch, text] = GENERATE(table<const char*, const char*, const char*>({
        {"missing-texture", lost_texture, edited_scene},
        {"unpriced-texture", "[]", "[pass.post]\nfragment = 'sample.frag'\ntextures.image = 'logo.svg'\n"},
        {"unpriced-shader", "[]", "[pass.post]\nfragment = 'glow.metal'\n"},
        {"unpriced-shader", "[]", "[pass.compute]\ncompute = 'glow.metal'\nthreads = 64\n[pass.post]\n"},
    }));
    INFO(text);
    const test::FrameFolder folder;
    edit_sheet(folder, patch);

    folder.write("logo.svg", "<svg/>");
    folder.write("glow.metal", "#include <metal_stdlib>\nfragment half4 glow() { return half4(1); }\n");
    folder.write("drawcost.toml", config);
    const std::string file = folder.write("a.frame.toml", text);

    const json frame = json_of({"frame", file, "--advise"}).at("frames").at(0);
    CHECK(frame.at("verdict").at("fits") == false);
    CHECK(frame.at("verdict").at("incomplete") == true);
    CHECK(frame.at("advice").at("outcome") == "incomplete");
    CHECK(frame.at("advice").at("headroom").is_null());
    CHECK(frame.at("advice").at("combined").at("fits") == false);
    CHECK_THAT(test::run({"frame", file, "--advise"}).out, Contains(": incomplete") && !Contains("fits"));

    const json report = json_of({"report", folder.path(), "--no-cache"});
    CHECK(report.at("tiers").at(0).at("verdict") ==
          json{{"fits", false}, {"likely_fits", false}, {"incomplete", true}});
    CHECK(report.at("frames").at(0).at("verdict") == frame.at("verdict"));
    CHECK_THAT(test::run({"report", folder.path(), "--no-cache", "--format", "markdown"}).out,
               Contains("a.frame.toml | incomplete |") && Contains("Tier low is incomplete") && !Contains("fits"));

    const json findings = json_of({"check", file, "--no-cache"}).at("findings");
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].at("rule") == "frame-incomplete");
    CHECK(findings[0].at("severity") == "warning");
    CHECK(findings[0].at("subject") == kind);
}

TEST_CASE("a frame that lacks a part and is over budget even so is over budget, and no fix makes it fit") {
    const test::FrameFolder folder;
    edit_sheet(folder, lost_texture);
    const std::string file = folder.write("a.frame.toml", edited_scene);
    const std::vector<std::string> words{"frame", file, "--device", "honor-v20", "--advise"};
    const double used = json_of(words).at("frames").at(0).at("verdict").at("bandwidth_used");
    std::vector<std::string> tight = words;
    tight.insert(tight.end(), {"--bandwidth", std::to_string(4 * used * 0.98)});
    const json frame = json_of(tight).at("frames").at(0);
    CHECK(frame.at("verdict").at("fits") == false);
    CHECK(frame.at("verdict").at("incomplete") == false);
    CHECK(frame.at("advice").at("outcome") == "incomplete");
    CHECK(frame.at("advice").at("short_list").at("incomplete") == true);
}

TEST_CASE("a damaged texture is an error, and no omission") {
    const test::FrameFolder folder;
    edit_sheet(folder, lost_texture);
    folder.write("lost.png", "\x89PNG\r\n\x1a\n");
    const test::RunResult result =
        test::run({"frame", folder.write("a.frame.toml", edited_scene), "--device", "honor-v20"});
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.err, Contains("lost.png"));
}

TEST_CASE("a frame that fails on one tier makes that tier incomplete, and no other") {
    const test::FrameFolder folder;
    folder.write("drawcost.toml",
                 "frames = ['a.frame.toml', 'sheet.gltf']\n"
                 "[tiers.low]\ndevices = 'honor-v20'\nresolution = '64x64'\n"
                 "[tiers.top]\ndevices = 'pixel-6'\nresolution = '64x64'\n");
    const std::string file =
        folder.write("a.frame.toml", "[pass.post]\n[tier.low.pass.post]\nfragment = 'lost.frag'\n");
    const json tiers = json_of({"report", folder.path(), "--no-cache", "--no-advice"}, 2).at("tiers");
    REQUIRE(tiers.size() == 2);
    CHECK(tiers[0].at("verdict") == json{{"fits", false}, {"likely_fits", false}, {"incomplete", true}});
    CHECK_THAT(tiers[0].at("not_estimated").at(0).at("file"), Catch::EndsWith("a.frame.toml"));
    CHECK(tiers[1].at("verdict").at("fits") == true);
    for (const char* format : {"text", "markdown"})
        CHECK_THAT(test::run({"report", folder.path(), "--no-cache", "--no-advice", "--format", format}).out,
                   Contains("Tier low is incomplete") && Contains("a.frame.toml could not be estimated") &&
                       !Contains("Tier top"));
    CHECK(json_of({"frame", file}, 2).at("frames").at(1).at("tier") == "top");
}

TEST_CASE("each guess that moves a frame's figures is listed until the frame settles it") {
    const std::string scene = "scene = 'sheet.gltf'\n";
    const std::string sampled =
        scene + "[pass.forward]\ntextures.image = { size = '64x64', format = 'rgba8' }\nfragment = ";
    const auto [kind, guessing, settled] = GENERATE_REF(table<std::string, std::string, std::string>({
        {"built-in-shaders", "[pass.post]\n", "[pass.post]\nfragment = 'builtin:solid'\n"},
        {"draw-numbers", "[pass.forward]\ntriangles = 100\n", scene + "[pass.forward]\n"},
        {"buffer-traffic", "[pass.compute]\ncompute = 'sum.comp'\nthreads = 64\n",
         "[pass.compute]\ncompute = 'sum.comp'\nthreads = 64\nwrite_mb = 1\n"},
        {"unknown-position", scene + "[pass.forward]\nvertex = 'hills.vert'\n", scene + "[pass.forward]\n"},
        {"vertex-texture", scene + "[pass.forward]\nvertex = 'hills.vert'\n", scene + "[pass.forward]\n"},
        {"shadow-light", scene + "[pass.shadow]\n[pass.forward]\n",
         scene + "[pass.shadow]\nlight_direction = [0, -1, 0]\n[pass.forward]\n"},
        {"unknown-pixels", sampled + "'top.frag'\n", scene + "[pass.forward]\n"},
        {"branch-odds", "[pass.post]\nfragment = 'fork.frag'\n", "[pass.post]\nfragment = 'sample.frag'\n"},
        {"loop-trips", "[pass.post]\nfragment = 'loop.frag'\n", "[pass.post]\nfragment = 'sample.frag'\n"},
    }));
    INFO(kind);
    const test::FrameFolder folder;
    const std::string head =
        "#version 450\nlayout(binding = 0) uniform sampler2D image;\nlayout(location = 0) in vec2 uv;\n";
    const std::string fragment = head + "layout(location = 0) out vec4 c;\n";
    folder.write("hills.vert", head + "void main() { gl_Position = textureLod(image, uv, 0.0); }");
    folder.write("fork.frag", fragment +
                                  "void main() { c = uv.xyxy; if (texture(image, uv).x > 0.5) for (int i = 0; i < 9; "
                                  "++i) c = texture(image, sin(c.xy)); }");
    folder.write("top.frag", fragment + "void main() { c = textureLod(image, uv, 0.0); }");
    folder.write("loop.frag", fragment +
                                  "layout(binding = 1) uniform U { int taps; };\n"
                                  "void main() { c = uv.xyxy; for (int i = 0; i < taps; ++i) c = sin(c); }");
    folder.write("sum.comp",
                 "#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer B { float x[]; };\n"
                 "void main() { x[gl_GlobalInvocationID.x] += 1.0; }");
    const FrameCost cost = folder.cost(guessing);
    CHECK(std::ranges::count(cost.assumptions, kind, &Assumption::kind) == 1);
    CHECK(cost.verdict.fits());
    CHECK(std::ranges::count(folder.cost(settled).assumptions, kind, &Assumption::kind) == 0);
}

}  // namespace drawcost
