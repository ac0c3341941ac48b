#include <catch2/catch.hpp>

#include "tests/dialects/shaders.h"
#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost::test {
namespace {

constexpr const char* hlsl =
    "Texture2D t; SamplerState s;\nfloat4 main(float2 uv : TEXCOORD0) : SV_Target { return t.Sample(s, uv); }";
constexpr const char* glsl = "void main() { gl_FragColor = vec4(1.0); }";

bool is_shader(const std::string& path, const std::string& text) {
    return is_shader_file(path, MemoryFiles(MemoryFiles::Texts{{path, text}}));
}

}  // namespace

TEST_CASE("a shader is priced under each extension that teams use") {
    for (const char* path : {"a.ps", "a.PSH", "a.fx", "a.usf", "a.cg", "a.pix", "a.effect", "a.hlsl.txt"}) {
        INFO(path);
        CHECK(is_shader(path, hlsl));
        CHECK(outcome_of(path, hlsl) == "hlsl: fragment");
    }
    for (const char* path : {"a.frag.txt", "a.glsles", "a.fragment", "a.fragment.fx", "a.fs", "a.shader"}) {
        INFO(path);
        CHECK(is_shader(path, glsl));
        CHECK(outcome_of(path, glsl) == "glsl: fragment");
    }
    for (const char* path : {"a.ush", "a.cginc", "a.hlslinc", "a.fxh"}) {
        INFO(path);
        CHECK(is_shader(path, ""));
        CHECK(outcome_of(path, "") == "include");
        CHECK(outcome_of(path, "#include \"UnityCG.cginc\"\nfloat twice(float x) { return 2 * x; }") == "include");
    }
    CHECK(is_shader("a.cs", "#version 430\nlayout(local_size_x = 8) in; void main() {}"));
    CHECK(outcome_of("a.shader",
                     "#shader vertex\n#version 330\nvoid main() { gl_Position = vec4(1); }\n"
                     "#shader fragment\n#version 330\nout vec4 c; void main() { c = vec4(1); }") ==
          "marked-stages: vertex fragment");
    CHECK(outcome_of("a.vsh", "attribute vec4 p; void main() { gl_Position = gm_Matrices[MATRIX_WORLD] * p; }") ==
          "gamemaker: vertex");
}

TEST_CASE("what only shares a shader's extension is no shader") {
    const auto [path, text] = GENERATE(table<std::string, std::string>({
        {"logo.ps", "%!PS-Adobe-3.0\n/* /uniform exch def 10 10 moveto showpage"},
        {"Game.fs", "module Game\nlet source = \"\"\"\nvoid main() { gl_FragColor = vec4(1.0); }\n\"\"\""},
        {"Blur.cs", "\xEF\xBB\xBF// Blur\nusing Unity.Mathematics;\nclass Blur { float3 size; int numthreads; }"},
        {"Gl.cs", "namespace A { class B { string s = @\"\n#version 430\nlayout(local_size_x = 1) in;\"; } }"},
        {"build.sc", "import mill._\nobject game extends ScalaModule { def vec3 = 1 }"},
        {"Main.hs", "module Main where\nmain = print 1"},
        {"setup.csh", "#!/bin/csh\n# include the tools\nsetenv A 1"},
        {"Stage.fx", "package demo;\nimport javafx.stage.*;\nStage { title: \"a\" }"},
        {"walls.shader", "textures/base/wall\n{\n surfaceparm nolightmap\n { map $lightmap }\n}"},
        {"rock.mesh", std::string("RSRC\0\0\0 vec3 a;", 15)},
        {"Rock.mat", "%YAML 1.1\nMaterial:\n  m_Shader: {fileID: 46}"},
        {"water.frag.txt", "Notes on the water shader."},
        {"a.tres", "[gd_resource type=\"ShaderMaterial\"]\n[ext_resource type=\"Shader\" path=\"res://a.gdshader\"]"},
        {"a.task", ""},
    }));
    INFO(path);
    CHECK(is_shader_path(path));
    CHECK_FALSE(is_shader(path, text));
}

TEST_CASE("a sound shader that cannot be compiled is unsupported, and says why") {
    const auto [path, text, reason] = GENERATE(table<std::string, std::string, std::string>({
        {"a.shader", "Shader \"A\" { SubShader { Pass {\nHLSLPROGRAM\nENDHLSL\n} } }", "fixed-function"},
        {"a.shader", "Shader \"A\" { Fallback \"Diffuse\" }", "Fallback"},
        {"a.shadergraph", R"({"m_Type": "/*"})", "Shader Graph"},
        {"a.wgsl", "x", "WGSL"},
        {"a.metal", "x", "Metal"},
        {"a.osl", "shader a() {}", "Open Shading Language"},
        {"a.effect", "CCEffect %{ techniques: [] }%", "Cocos"},
        {"a.sc", "$input v_color\nvoid main() {}", "bgfx"},
        {"a.mat", "material { name : a }\nfragment { void material(inout MaterialInputs m) {} }", "Filament"},
        {"a.psh", "ps.1.1\ntex t0\nmov r0, t0", "assembly"},
        {"a.ps", std::string("DXBC\0\0", 6), "Direct3D"},
        {"a.mesh", "#version 460\nvoid main() {}", "mesh shaders are not priced"},
        {"a.compute", "#pragma kernel K\n#include \"UnityCG.cginc\"\n[numthreads(1,1,1)] void K() {}",
         "comes with the Unity editor"},
        {"a.hlsl", "#include \"Packages/com.unity.render-pipelines.core/Common.hlsl\"", "Unity supplies"},
        {"a.compute", "#pragma kernel K\nUNITY_DECLARE_TEX2D(a);\n[numthreads(1,1,1)] void K() {}", "Unity declares"},
        {"a.hlsl", "#include_with_pragmas \"Packages/a/Pragmas.hlsl\"", "Unity supplies"},
        {"a.usf", "#include \"/Engine/Public/Platform.ush\"", "Unreal Engine supplies"},
        {"a.hlsl", "float4 main() : SV_Target { return _Time; }", "Unity declares"},
        {"a.hlsl", "template<typename T> T f(T x) { return x; }\nfloat4 main() : SV_Target { return f(1); }",
         "'template'"},
        {"a.frag", "#version 450\n#extension GL_XYZ_later : require\nvoid main() { later(); }", "GL_XYZ_later"},
        {"a.frag", "void main() {\n#include <begin_fragment>\ngl_FragColor = begun; }", "<begin_fragment>"},
        {"a.frag", "#pragma glslify: noise = require(glsl-noise/simplex/2d)\nvoid main() {}", "node_modules"},
    }));
    INFO(path);
    CHECK(is_shader(path, text));
    CHECK_THAT(outcome_of(path, text), Catch::StartsWith("unsupported: ") && Catch::Contains(reason));
}

TEST_CASE("a mistake in a language that is read stays a fault") {
    const auto [path, text] = GENERATE(table<std::string, std::string>({
        {"a.fx", "float4 main() : COLOR { return missing; }"},
        {"a.usf", "#include \"Mine.ush\""},
        {"a.vs", "void ma"},
        {"a.vs", ""},
        {"a.glsl", "// \\\nvoid main() {}"},
        {"a.compute", "#pragma kernel Fill\n[numthreads(1,1,1)] void Fil() {}"},
        {"a.fx", "float4 Shade() : COLOR { return 1; } technique T { pass { PixelShader = compile ps_2_0 Shad(); } }"},
        {"a.frag", "void main() {\n#include <fog_fragment>\ngl_FragColor = ; }"},
    }));
    CHECK(is_shader(path, text));
    CHECK_THAT(outcome_of(path, text), Catch::StartsWith("fault: " + path));
}

TEST_CASE("the shaders inside a Godot resource are priced at their own lines") {
    const std::string text =
        "[gd_resource type=\"ShaderMaterial\" format=3]\r\n[sub_resource type=\"Shader\" id=\"s\"]\r\n"
        "code = \"shader_type canvas_item; // \\\"soft\\\"\r\nvoid fragment() { COLOR = vec4(sin(UV.x)); }\"\r\n"
        "[sub_resource type=\"Shader\" id=2]\r\ncode = \"shader_type sky; void sky() {}\"\r\n[resource]\r\n";
    CHECK(is_shader("a.tres", text));
    const ShaderFile file = read_text("a.tres", text);
    CHECK(outline(file) == "godot: s:vertex s:fragment 2:fragment");
    CHECK(places_of(file.modules.at(1), SpvOpExtInst).at(0) == "a.tres:4");
    CHECK(outcome_of("a.tres", text.substr(0, 130)) == "fault: a.tres:3: is cut off in the text that starts here");
    CHECK(outcome_of("a.tres", "[gd_resource type=\"VisualShader\"]\n[resource]\nmode = 1\n") ==
          "godot: vertex fragment");
}

TEST_CASE("a folder's shaders are told from its other files") {
    const TempFolder folder;
    folder.write("water.ps", hlsl);
    folder.write("logo.ps", "%!PS\nshowpage");
    folder.write("Game.fs", "module Game\nlet x = 1");
    const RunResult result = run({"shader", folder.path(), "--gpu", "mali-g52"});
    CHECK(result.exit_code == 0);
    CHECK_THAT(result.out, Catch::Contains("water.ps") && !Catch::Contains("logo.ps"));
}

}  // namespace drawcost::test
