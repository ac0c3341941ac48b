#include <string>

#include <fmt/format.h>
#include <catch2/catch.hpp>

#include "tests/engines/project.h"

namespace drawcost::test {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(EngineGame, "a browser uploads an image uncompressed, and the fix is KTX2") {
    write("package.json",
          fmt::format(R"({{"dependencies": {{"{}": "1"}}}})", GENERATE("three", "@babylonjs/core", "playcanvas")));
    write("static/a.tga", tga(512, 512, 100));
    CHECK(shipped("static/a.tga") == fmt::format("rgba8 {}", 4 * ((512 * 512 * 4) - 1) / 3));
    CHECK_THAT(check().out, Contains("KTX2"));
}

TEST_CASE_METHOD(EngineGame, "the Khronos presets are for browsers") {
    write("drawcost.toml", fmt::format("[tiers.web]\npreset = '{}'\n", GENERATE("khronos-banner", "khronos-desktop")));
    write("a.tga", tga(2, 2, 100));
    CHECK(shipped("a.tga") == "rgba8 20");
}

TEST_CASE_METHOD(EngineGame, "vite-plugin-glsl's includes and three.js's chunks are read") {
    write("b.glsl", "vec4 tint() { return vec4(0.5); }\n");
    write("a.frag", "precision mediump float;\n#include ./b.glsl\nvoid main() { gl_FragColor = tint(); }\n");
    CHECK(json("shader", "a.frag").at("shaders").size() == 1);

    const std::string chunks = "node_modules/three/src/renderers/shaders/ShaderChunk/";
    write(chunks + "colorspace_fragment.glsl.js",
          "export default `\ngl_FragColor = linearToOutputTexel(gl_FragColor);\n`;\n");
    write("c.frag", "void main() {\ngl_FragColor = vec4(gl_FragCoord.x);\n#include <colorspace_fragment>\n}\n");
    CHECK(json("shader", "c.frag").at("shaders").size() == 1);
}

TEST_CASE("init says which engine a project is for") {
    const auto [file, content, words] = GENERATE(table<const char*, const char*, const char*>({
        {"package.json", R"({"dependencies": {"three": "1"}})", "three.js"},
        {"Game.uproject", "{}", "RenderDoc"},
        {"game/project.godot", "config_version=5\n", "Godot"},
    }));
    const TempFolder folder;
    folder.write(file, content);
    folder.write("a.frag", blur(taps(1)));
    CHECK_THAT(test::run({"init", folder.path()}).out, Contains(words));
}

}  // namespace

}  // namespace drawcost::test
