#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost::test {
namespace {

using Json = nlohmann::json;

RunResult shader(const std::string& path, std::vector<std::string> options) {
    options.insert(options.begin(), {"shader", path});
    return run(options);
}

Json json_of(const std::string& path, std::vector<std::string> options = {"--gpu", "mali-g78"}) {
    options.insert(options.end(), {"--format", "json"});
    const RunResult result = shader(path, options);
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
    return Json::parse(result.out);
}

Json entry_of(const std::string& name, std::vector<std::string> options = {}) {
    options.insert(options.end(), {"--gpu", "mali-g78"});
    return json_of(source_path("tests/cases/" + name), options).at("shaders").at(0);
}

int components(const Json& entry, const char* side = "inputs") {
    int sum = 0;
    for (const Json& use : entry.at("traits").at(side)) sum += use.at("components").get<int>();
    return sum;
}

double samples(const Json& entry, const char* path = "longest") {
    return entry.at("costs").at(0).at("texture_samples").at(path);
}

/// A Mali-G78 core starts 32 instructions a cycle on its FMA and CVT pipes, and 8 on its SFU. One instruction does
/// two 16-bit operations.
double instructions(const Json& entry, const std::string& pipe) {
    return entry.at("costs").at(0).at("cycles").at("total").at(pipe).get<double>() * (pipe == "sfu" ? 8 : 32);
}

double share_16_bit(const Json& entry) { return entry.at("costs").at(0).at("share_16_bit"); }

/// TAPS samples, one more with DETAIL, and with CUTOUT a discard. UNREACHED changes nothing.
constexpr const char* tunable = R"(#version 300 es
precision mediump float;
uniform sampler2D pic; in vec2 st; out vec4 px;
#ifdef UNREACHED
#endif
void main() {
    px = vec4(0.0);
    for (int i = 0; i < TAPS; ++i) px += texture(pic, st * float(i + 2));
#ifdef DETAIL
    px *= texture(pic, st);
#endif
#ifdef CUTOUT
    if (px.a < 0.5) discard;
#endif
})";

}  // namespace

TEST_CASE("one shader costs the same in ES 1.00, ES 3.00 and Vulkan GLSL") {
    const Json old = entry_of("essl100/tint.frag");
    CHECK(samples(old) == 1);
    CHECK(instructions(old, "fma") == 2);
    CHECK(share_16_bit(old) == 1);
    CHECK(components(old) == 2);
    CHECK(entry_of("essl300/tint.frag").at("costs") == old.at("costs"));

    const TempFolder folder;
    for (const std::string version : {"310 es", "450"}) {
        const std::string path = folder.write("tint.frag", "#version " + version + R"(
            precision mediump float;
            layout(set = 0, binding = 0) uniform lowp sampler2D pic;
            layout(set = 0, binding = 1) uniform Look { vec4 tint; };
            layout(location = 0) in vec2 st; layout(location = 0) out vec4 px;
            void main() { px = texture(pic, st) * tint; })");
        CHECK(json_of(path, {"--gpu", "mali-g78", "--api", "gles"}).at("shaders").at(0).at("costs") == old.at("costs"));
    }
}

TEST_CASE("an ES 3.10 shader costs the same by OpenGL's rules and Vulkan's, with names that 3.20 took") {
    const TempFolder folder;
    const auto costs = [&](const std::string& set) {
        const std::string text = "#version 310 es\nlayout(local_size_x = 8) in;\nlayout(" + set + R"(binding = 0)
            buffer Data { vec3 scale; float values[]; };
            float fma(float x) { return x * scale.y; }
            void main() {
                uint at = 4u * gl_GlobalInvocationID.x;
                float sample = values[at] + values[at + 1u];
                values[at] = fma(sample);
            })";
        return json_of(folder.write("a.comp", text)).at("shaders").at(0).at("costs");
    };
    CHECK(costs("") == costs("set = 0, "));
}

TEST_CASE("the GLSL cases give their expected results") {
    const Json flat = entry_of("bom/flat.frag");
    CHECK(samples(flat) == 0);
    CHECK(components(flat) == 0);
    CHECK(instructions(flat, "fma") + instructions(flat, "sfu") == 0);

    const Json darken = entry_of("framebuffer-fetch/darken.frag");
    CHECK(darken.at("traits").at("reads_color_buffer") == true);
    CHECK(samples(darken) == 0);
    CHECK(instructions(darken, "fma") == 2);
    CHECK(components(darken) == 4);

    const Json smear = entry_of("uniform-loop/smear.frag");
    CHECK(samples(smear, "shortest") == 3);
    CHECK(smear.at("costs").at(0).at("loops").at(0).at("line") == 9);
    CHECK(samples(entry_of("uniform-loop/smear.frag", {"--assume", "taps=9"})) == 12);
}

TEST_CASE("the engine cases give their expected results") {
    const Json rings = entry_of("shadertoy/rings.glsl", {"--lines"});
    CHECK(rings.at("stage") == "fragment");
    CHECK(samples(rings) == 1);
    CHECK(components(rings) == 0);
    CHECK(instructions(rings, "sfu") > 0);
    for (const Json& line : rings.at("costs").at(0).at("lines"))
        CHECK((line.at("cycles").at("texture") > 0) == (line.at("line") == 3));

    // Three FMAs move the point. Each matrix takes 16, less 4 if the compiler uses that w is 1.
    const Json wobble = entry_of("threejs-prelude/wobble.vert");
    CHECK(wobble.at("traits").at("inputs").size() == 3);
    CHECK(components(wobble) == 8);
    CHECK(components(wobble, "outputs") == 2);
    CHECK(instructions(wobble, "fma") >= 3 + 12 + 16);
    CHECK(instructions(wobble, "fma") <= 3 + 16 + 16);
    CHECK(wobble.at("costs").at(0).at("hoisted_instructions") > 0);

    const std::string leaf = source_path("tests/cases/unity-dump/Compiled-Leaf.shader");
    const Json programs = json_of(leaf).at("shaders");
    REQUIRE(programs.size() == 4);
    for (const Json& program : programs) {
        const bool is_fragment = program.at("stage") == "fragment";
        CHECK(program.at("pass") == "Main");
        CHECK(program.at("render_state").at("cull") == "Off");
        CHECK(samples(program) == (is_fragment ? 1 : 0));
        CHECK(program.at("traits").at("discards") == (is_fragment && program.at("keywords") == Json{"_CUTOUT"}));
    }
    CHECK_THAT(shader(leaf, {"--gpu", "mali-g78"}).out,
               Catch::Contains("Cull Off") && Catch::Contains("2 variants") && Catch::Contains("discards"));
}

TEST_CASE("a Godot shader pays for a normal that only the engine's lighting reads") {
    const TempFolder folder;
    const std::string path = folder.write("a.gdshader",
                                          "shader_type spatial; void vertex() { NORMAL *= UV.x; }"
                                          "void fragment() { ALBEDO = vec3(0.5); }");
    // The normal, and the position that the lighting needs.
    CHECK(components(json_of(path).at("shaders").at(0), "outputs") == 3 + 3);
}

TEST_CASE("the HLSL cases are 16-bit throughout") {
    const Json scalar = entry_of("hlsl-precision/min16.frag.hlsl");
    CHECK(share_16_bit(scalar) == 1);
    CHECK(instructions(scalar, "fma") == 1);
    CHECK(instructions(scalar, "cvt") == 1);

    const Json vector = entry_of("hlsl-precision/half.frag.hlsl");
    CHECK(share_16_bit(vector) == 1);
    CHECK(instructions(vector, "fma") == 2);
    CHECK(instructions(vector, "cvt") == 2);
    CHECK_THAT(vector.at("assumptions").dump(), Catch::Contains("half is read as 16-bit"));
}

TEST_CASE("variants are ranked, and each keyword's share is told") {
    const TempFolder folder;
    const std::string path = folder.write("a.frag", tunable);
    const std::vector<std::string> options{"--gpu",  "mali-g78",  "--variant", "TAPS=1,2,4", "--variant",
                                           "DETAIL", "--variant", "CUTOUT",    "--variant",  "UNREACHED"};
    const Json result = json_of(path, options);
    CHECK(result.at("shaders").size() == 24);
    const Json& group = result.at("variants").at(0);
    CHECK(group.at("count") == 24);
    CHECK(group.at("distinct") == 12);

    // A sample takes a quarter of a cycle. The variants take 1, 2, 2, 3, 4 and 5, four times each.
    const Json& range = group.at("gpus").at(0);
    CHECK(range.at("cheapest").at("keywords") == Json{"TAPS=1"});
    CHECK(range.at("median").at("cycles").at("texture") == 0.75);
    CHECK(range.at("dearest").at("cycles").at("texture") == 1.25);
    std::map<std::string, Json> effects;
    for (const Json& effect : range.at("keywords")) effects[effect.at("keyword")] = effect;
    CHECK(effects.size() == 5);
    CHECK(effects.at("DETAIL").at("mean_cycles").at("texture") == 0.25);
    CHECK(effects.at("DETAIL").at("pairs") == 12);
    CHECK(effects.at("TAPS=4").at("instead_of") == "TAPS=1");
    CHECK(effects.at("TAPS=4").at("mean_cycles").at("texture") == 0.75);
    CHECK(effects.at("UNREACHED").at("most_cycles") == 0);
    CHECK(effects.at("CUTOUT").at("adds_discard") == true);
    CHECK_THAT(shader(path, options).out,
               Catch::Contains("24 variants (12 distinct)") && Catch::Contains("TAPS=4 over TAPS=1"));

    const RunResult typo = shader(path, {"--gpu", "mali-g78", "-D", "TAPS=1", "--variant", "DETAILS"});
    CHECK(typo.exit_code == 2);
    CHECK_THAT(typo.err, Catch::Contains("--variant DETAILS: no shader uses it"));
}

TEST_CASE("drawcost.toml gives the matrix and each tier's defines, and the command line overrides it") {
    const TempFolder folder;
    const std::string path = folder.write("fx/a.frag", tunable);
    const std::string plain = folder.write("fx/plain.frag", "void main() { gl_FragColor = vec4(1.0); }");
    static_cast<void>(folder.write("fx/noise.glsl", "float noise(float x) { return x; }"));
    static_cast<void>(folder.write("drawcost.toml", R"(
        shaders = { variants = ["DETAIL"], defines = { TAPS = 7 } }
        tiers.low = { devices = ["redmi-note-9"], defines = { TAPS = 1 } }
        tiers.high = { devices = ["pixel-6"], defines = { TAPS = 3 } })"));
    const auto sample_counts = [](const Json& result) {
        std::vector<double> counts;
        for (const Json& entry : result.at("shaders")) counts.push_back(samples(entry));
        return counts;
    };
    CHECK(sample_counts(json_of(path, {})) == std::vector<double>{1, 2, 3, 4});
    CHECK(json_of(path, {}).at("shaders").at(2).at("tiers") == Json{"high"});
    CHECK(sample_counts(json_of(path, {"--tier", "high"})) == std::vector<double>{3, 4});
    CHECK(sample_counts(json_of(path)) == std::vector<double>{7, 8});
    CHECK(sample_counts(json_of(path, {"-D", "TAPS=5", "-D", "DETAIL"})) == std::vector<double>{6});
    CHECK(sample_counts(json_of(path, {"--variant", "TAPS=2,6"})) == std::vector<double>{2, 6});

    const Json alike = json_of(plain, {}).at("shaders");
    REQUIRE(alike.size() == 1);
    CHECK(alike.at(0).at("costs").size() == 2);
    CHECK(json_of(folder.path("fx"), {}).at("skipped").at(0).at("reason") == "include-only");
}

}  // namespace drawcost::test
