// Every file is priced, part of something priced, excluded, plainly no GPU asset, or listed as unpriced.

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/game.h"

namespace drawcost::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

std::set<std::string> unpriced_in(const RunResult& result) {
    std::set<std::string> names;
    const auto json = nlohmann::json::parse(result.out);
    for (const auto& entry : json.at("unpriced")) {
        CHECK_FALSE(entry.at("reason").get<std::string>().empty());
        names.insert(fs::path(entry.at("file").get<std::string>()).filename().string());
    }
    CHECK(json.at("summary").at("unpriced") == names.size());
    return names;
}

}  // namespace

TEST_CASE_METHOD(Game, "what is not priced is named in every format, and counted in the closing line") {
    copy_case("silent-skip");
    CHECK_THAT(check().out, Contains("inline.tres:4: error: ") && Contains("[shader-over-budget]"));
    fs::remove(path("inline.tres"));
    const std::set<std::string> expected{"a.effect", "a.shadergraph", "a.uasset"};
    const RunResult text = check();
    CHECK(text.exit_code == 0);
    CHECK_THAT(text.out, Contains("Checked 2 files: 0 errors") && Contains("3 files were not priced."));
    for (const char* format : {"text", "sarif", "github", "gitlab", "markdown", "csv"}) {
        const std::string out = check({"--format", format}).out;
        for (const std::string& file : expected) CHECK_THAT(out, Contains(file));
    }
    CHECK(unpriced_in(check({"--format", "json"})) == expected);
    CHECK(unpriced_in(run({"report", path(), "--format", "json"})) == expected);
    CHECK_THAT(run({"report", path()}).out, Contains("3 files were not priced."));

    record();
    CHECK_THAT(check().out, !Contains("a.uasset") && Contains("0 warnings. 3 files were not priced."));
    CHECK(unpriced_in(run({"diff", path(), "--format", "json"})) == expected);
    commit();
    write("b.umap", "");
    CHECK(unpriced_in(run({"diff", "HEAD", path(), "--format", "json"})) == std::set<std::string>{"b.umap"});
    CHECK_THAT(run({"diff", "HEAD", path()}).out, Contains("1 file was not priced."));
    git({"add", "-A"});
    CHECK(unpriced_in(check({"--staged", "--format", "json"})) == std::set<std::string>{"b.umap"});
}

TEST_CASE_METHOD(Game, "a shader of any extension is priced or listed") {
    copy_case("extensions");
    const RunResult result = check({"--format", "csv"});
    CHECK(result.err.empty());
    for (const fs::directory_entry& file : fs::directory_iterator(path()))
        if (file.path().extension() != ".toml") CHECK_THAT(result.out, Contains(file.path().generic_string() + ","));
}

TEST_CASE_METHOD(Game, "the content decides whether a script or an engine's resource holds a GPU asset") {
    const auto [name, content, is_listed] = GENERATE(table<std::string, std::string, bool>({
        {"theme.tres", "[gd_resource type=\"Theme\"]\n[ext_resource type=\"Texture2D\" path=\"a.png\"]\n", false},
        {"plane.tscn", "[gd_scene format=3]\r\n[sub_resource type=\"PlaneMesh\" id=\"1\"]\r\n", true},
        {"walk.tres", "[gd_resource type=\"NavigationMesh\"]\n", false},
        {"rock.res", "RSRC....", true},
        {"icons.res", "a Windows resource", false},
        {"Loot.asset", "%YAML 1.1\n--- !u!114 &1\nMonoBehaviour:\n  m_Mesh: 0\n", false},
        {"Hill.ASSET", "\xEF\xBB\xBF%YAML 1.1\n--- !u!43 &1\nMesh:\n", true},
        {"Tree.prefab", "%YAML 1.1\n--- !u!23 &1\nMeshRenderer:\n", true},
        {"Music.prefab", "%YAML 1.1\n--- !u!82 &1\nAudioSource:\n", false},
        {"water.js", "const fs = `void main() { gl_FragColor = vec4(1.0); }`;", true},
        {"main.cpp", "void main() {}", false},
        {"Player.cs", "using UnityEngine;\npublic class Player : MonoBehaviour { void Update() {} }\n", false},
        {"scene.usdz", "PK", true},
        {"hero.ase", "....\xE0\xA5....", true},
        {"swatches.ase", "ASEF....", false},
        {"main.obj", "\x64\x86....", false},
        {"configure.ac", "AC_INIT([game])\n", false},
        {"tint.fs", "void mainImage(const in vec4 inputColor, const in vec2 uv, out vec4 outputColor) {}\n", true},
        {"blur.compute",
         "#pragma kernel K\nRWTexture2D<float4> T;\n[numthreads(8,8,1)] void K(uint3 id : SV_DispatchThreadID) { "
         "T[id.xy].r = 1; }\n",
         true},
        {"hero.glb.gz", "", true},
        {"notes.md.gz", "", false},
        {"sky.frag.in", "", true},
        {"hero.bytes", "glTF....", true},
        {"save.bytes", "1234", false},
        {"sky.txt", "#version 300 es\nvoid main() { oops; }", true},
        {"glow.lua", "newShader[[vec4 effect(vec4 c) { return c; }]]", true},
        {"song.ogg", "OggS", false},
    }));
    INFO(name);
    write("a.frag", blur(taps(2)));
    write(name, content);
    const RunResult result = check({"--format", "json"});
    CHECK(result.exit_code == 0);
    CHECK(unpriced_in(result).size() == (is_listed ? 1U : 0U));
    if (is_listed && name != "sky.txt") CHECK(unpriced_in(run({"check", path(name), "--format", "json"})).size() == 1);
}

TEST_CASE_METHOD(Game, "a project of nothing but unpriced files passes only as long as its settings allow") {
    write("Content/Hero.uasset", "");
    CHECK_THAT(check().out, Contains("Checked 0 files: 0 errors, 1 warning. 1 file was not priced."));
    configure("rules = { unpriced-file = 'error' }");
    CHECK(check().exit_code == 1);
    configure("rules = { unpriced-file = 'off' }");
    CHECK(check().out == "Checked 0 files: 0 errors, 0 warnings. 1 file was not priced.\n");
    configure("exclude = 'Content/'");
    CHECK_THAT(check().err, Contains("holds no shader"));
}

TEST_CASE_METHOD(Game, "a header counts only as a part of something that is priced") {
    write("lib/used.glsl", taps(2));
    write("lib/unused.glsl", taps(2));
    write("lib/unity.cginc", "float4 tint;\n");
    write("a.frag", blur("#include \"lib/used.glsl\""));
    write("b.shader", "Shader \"B\" { SubShader { Pass {\nCGPROGRAM\n#include \"lib/unity.cginc\"\nENDCG\n} } }\n");
    CHECK(unpriced_in(check({"--format", "json"})) == std::set<std::string>{"b.shader", "unity.cginc", "unused.glsl"});
    CHECK(unpriced_in(run({"check", path("lib"), "--format", "json"})) ==
          std::set<std::string>{"unity.cginc", "unused.glsl"});
}

TEST_CASE_METHOD(Game, "a piece that compiles only within its includer shares that one's fate") {
    write("Input.hlsl", "CBUFFER_START(Material)\nfloat4 tint;\nCBUFFER_END\n");
    write("Pass.hlsl", "float4 Frag(float4 p : SV_Position) : SV_Target { return Shade(p); }\n");
    CHECK(check().exit_code == 2);
    write("Lit.shader",
          "Shader \"Lit\" { SubShader { Pass {\nHLSLPROGRAM\n#include \"Packages/urp/Core.hlsl\"\n"
          "#include \"Input.hlsl\"\n#include \"Pass.hlsl\"\nENDHLSL\n} } }\n");
    const RunResult result = check({"--format", "json"});
    CHECK(result.exit_code == 0);
    CHECK(unpriced_in(result) == std::set<std::string>{"Input.hlsl", "Lit.shader", "Pass.hlsl"});
    CHECK(run({"check", path("Pass.hlsl")}).exit_code == 0);

    write("whole.hlsl", "#define Shade(p) (p)\n#include \"Pass.hlsl\"\n");
    CHECK(unpriced_in(check({"--format", "json"})) == std::set<std::string>{"Input.hlsl", "Lit.shader"});
}

TEST_CASE_METHOD(Game, "shader says which files of a folder it cannot price, and prices the rest") {
    write("a.wgsl", "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }\n");
    CHECK(test::run({"shader", path()}).exit_code == 2);
    write("b.frag", blur(taps(2)));
    const RunResult result = test::run({"shader", path()});
    CHECK(result.exit_code == 0);
    CHECK_THAT(result.err, Contains("not priced: ") && Contains("a.wgsl"));
    CHECK(test::run({"shader", path("a.wgsl"), path("b.frag")}).exit_code == 2);
}

TEST_CASE_METHOD(Game, "a pistol is no collision sphere") {
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 1 1 0\nf -3 -2 -1\n";
    write("gun.obj", "o USP_Body\n" + triangle + "o Rock\n" + triangle + "o USP_Rock_01\n" + triangle);
    CHECK_THAT(check({"--format", "json"}).out, Contains("\"triangles\": 2,"));
}

TEST_CASE_METHOD(Game, "a shader that lacks a part says so in every format") {
    write("a.hlsl", "[numthreads(1,1,1)] void a() {}\n[shader(\"miss\")] void b() {}\n");
    CHECK_THAT(check().out, Contains("1 of those checked was priced only in part."));
    for (const char* format : {"text", "json", "sarif", "github", "gitlab", "markdown"})
        CHECK_THAT(check({"--format", format}).out, Contains("partly-priced"));
    CHECK_THAT(check({"--format", "csv"}).out, Contains("ray"));
}

TEST_CASE_METHOD(Game, "the closing line counts the models that no budget holds, as they are not drawn") {
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n";
    write("hadron_collider.obj", triangle);
    write("ring.obj", "o Hadron_Collider\n" + triangle);
    write("rock.obj", triangle);
    CHECK_THAT(check().out, Contains("Nothing in 2 models counts as drawn"));
}

TEST_CASE_METHOD(Game, "a tracked file is checked though git would ignore it") {
    write(".gitignore", "generated/\n*.tmp.frag\n");
    for (const char* file :
         {"generated/deep/kept.frag", "generated/deep/loose.frag", "kept.tmp.frag", "loose.tmp.frag"})
        write(file, blur(taps(8)));
    git({"init", "-q"});
    git({"add", "-f", "drawcost.toml", "generated/deep/kept.frag", "kept.tmp.frag"});
    CHECK_THAT(check().out, Contains("Checked 2 files: 2 errors") && !Contains("loose"));
    CHECK(check({"--staged"}).out == check().out);
}

TEST_CASE_METHOD(Game, "a link to a folder is listed unless its files are met anyway") {
    const TempFolder elsewhere;
    write("shaders/a.frag", blur(taps(2)));
    make_link(path("shaders"), path("inner"));
    make_link(elsewhere.path(), path("outer"));
    CHECK(unpriced_in(check({"--format", "json"})) == std::set<std::string>{"outer"});
}

TEST_CASE_METHOD(Game, "a character that reverses text is shown escaped") {
    const std::string reversal{'\xE2', '\x80', '\xAE'};
    write("cheap" + reversal + "gnp.frag", blur(taps(8)));
    for (const char* format : {"text", "json", "sarif", "github", "gitlab", "markdown", "csv"})
        CHECK_THAT(check({"--format", format}).out,
                   !Contains(reversal) && (Contains("u202e") || Contains("%E2%80%AE")));
    run({"report", path(), "-o", cache.path("page.html")});
    CHECK_THAT(read_file(cache.path("page.html")), !Contains(reversal));
}

TEST_CASE_METHOD(Game, "a report in the project is no asset, though it quotes shaders") {
    write("a.frag", blur(taps(2)));
    for (int time = 0; time < 2; ++time) CHECK(run({"report", path(), "-o", path("report.html")}).exit_code == 0);
    CHECK(check().out == "Checked 1 file: 0 errors, 0 warnings.\n");
}

TEST_CASE_METHOD(Game, "Khronos's desktop preset limits a model's file to 3 MB") {
    write("drawcost.toml", "[tiers.desk]\npreset = 'khronos-desktop'\n");
    const auto [padding, exit_code] = GENERATE(table<std::size_t, int>({{2'900'000, 0}, {3'100'000, 1}}));
    write("a.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
    write("a.bin", std::string(padding, '\0'));
    CHECK(check().exit_code == exit_code);
}

}  // namespace drawcost::test
