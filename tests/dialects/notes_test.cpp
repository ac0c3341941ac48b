// What a reader must be told: code that was left out, hidden by a comment, or found under another name.

#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/dialects/shaders.h"
#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost::test {
namespace {

constexpr const char* project = "[tiers.low]\ndevices = [\"redmi-note-9\"]\nresolution = \"1280x720\"\nfps = 30\n";

bool has_omission(const std::string& path, const std::string& text) {
    return std::ranges::any_of(read_text(path, text).modules, [](const ShaderModule& module) {
        return std::ranges::any_of(module.assumptions, &Assumption::is_omission);
    });
}

}  // namespace

TEST_CASE("code that the GPU would run and the figure lacks is an omission") {
    CHECK_FALSE(has_omission("a.gdshader", "shader_type spatial; void fragment() { ALBEDO = vec3(1.0); }"));
    CHECK_FALSE(has_omission("a.gdshader", "shader_type spatial; render_mode cull_back, unshaded; void fragment() {}"));
    CHECK_FALSE(has_omission("a.gdshader", "shader_type canvas_item; void fragment() {}"));
    CHECK(has_omission("a.hlsl", "[numthreads(1,1,1)] void a() {} [shader(\"miss\")] void b() {}"));

    const std::string chunk = "void main() { gl_FragColor = vec4(1.0);\n#include <tonemapping_fragment>\n}";
    CHECK(has_omission("a.frag", chunk));
    const TempFolder folder;
    CHECK_THAT(run({"shader", folder.write("a.frag", chunk), "--gpu", "mali-g52"}).out,
               Catch::Contains("<tonemapping_fragment> is left out"));
}

TEST_CASE("a comment that swallows a line of code is reported") {
    const std::string end = GENERATE("\n", "\r\n");
    const std::string comment = "// \x8B\x40\x94\x5C" + end;  // Two Shift-JIS characters.
    const std::string shader = "void main() {" + end + comment + "gl_FragColor = vec4(1.0);" + end + "}";
    const TempFolder folder;
    folder.write("drawcost.toml", project);
    const std::string path = folder.write("a.frag", shader);
    CHECK_THAT(run({"shader", path}).out, Catch::Contains("a.frag:2: this comment ends in a backslash"));
    CHECK_THAT(run({"check", folder.path()}).out, Catch::Contains("spliced-comment"));

    CHECK(assumed_by(compile("a.hlsl", comment + "float a;\nfloat4 main() : SV_Target { return 1; }")) ==
          "spliced-comment");
    CHECK_THAT(error_of("a.hlsl", comment + "float a;\nfloat4 main() : SV_Target { return a; }"),
               Catch::Contains("at a.hlsl:1, this comment ends in a backslash"));
    CHECK(assumed_by(compile("a.frag", comment + comment + end + "void main() {}")).empty());
}

TEST_CASE("an include in the wrong letter case is read, with a finding") {
    const TempFolder folder;
    folder.write("drawcost.toml", project);
    folder.write("Lib/Tint.glsl", "vec4 tint() { return vec4(1.0); }");
    const std::string path =
        folder.write("a.frag", "#include \"lib\\tint.GLSL\"\nvoid main() { gl_FragColor = tint(); }");
    const RunResult result = run({"check", folder.path()});
    CHECK(result.exit_code == 0);
    CHECK_THAT(result.out, Catch::Contains("wrong-letter-case") && Catch::Contains("is spelt 'Lib/Tint.glsl'"));

    // The exact name wins, even from a later folder.
    folder.write("other/lib/tint.GLSL", "vec4 tint() { return vec4(0.0); }");
    CHECK(read_shader(path, {.include_folders = {folder.path("other")}}).included ==
          std::vector{folder.path("other/lib/tint.GLSL")});
}

TEST_CASE("includes are read as web bundlers write them") {
    for (const std::string name : {"./lib/b.glsl", "lib/b.glsl;", "'./lib/b.glsl'", "./lib/b", "/src/lib/b.glsl"}) {
        INFO(name);
        CHECK(outcome_of("src/a.frag", "#include " + name + "\nvoid main() { gl_FragColor = f(); }",
                         {{"src/lib/b.glsl", "vec4 f() { return vec4(1.0); }"}}) == "glsl: fragment");
    }
}

TEST_CASE("glslify's modules keep their names apart") {
    const auto module = [](const std::string& function) {
        return "float inner(float x) { return " + function +
               "(x); }\nfloat noise(float x) { return inner(x); }\n#pragma glslify: export(noise)\n";
    };
    const ShaderModule shader =
        compile("a.frag",
                "#pragma glslify: first = require(./one)\n#pragma glslify: again = require('./one.glsl')\n"
                "#pragma glslify: second = require(waves/two, wave=cos)\n"
                "varying highp float x; void main() { gl_FragColor = vec4(first(x), again(x), second(x), 1.0); }",
                {}, {{"one.glsl", module("sin")}, {"node_modules/waves/two.glsl", module("wave")}});
    CHECK(places_of(shader, SpvOpExtInst) == std::vector<std::string>{"one.glsl:1", "node_modules/waves/two.glsl:1"});
}

TEST_CASE("three.js's conversion to the output's colour space is priced") {
    const ShaderModule module =
        compile("a.frag", "void main() { gl_FragColor = gl_FragCoord;\n#include <colorspace_fragment>\n}", {},
                {{"node_modules/three/src/renderers/shaders/ShaderChunk/colorspace_fragment.glsl.js",
                  "export default `\ngl_FragColor = linearToOutputTexel(gl_FragColor);\n`;"}});
    CHECK(assumed_by(module).empty());
    CHECK(places_of(module, SpvOpExtInst).size() == 2);  // pow and mix
}

}  // namespace drawcost::test
