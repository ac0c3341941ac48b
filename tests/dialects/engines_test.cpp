#include <catch2/catch.hpp>

#include "tests/dialects/shaders.h"

namespace drawcost::test {
namespace {

std::string unity_variant(const std::string& heading, const std::string& color) {
    return heading +
           "\nShader Disassembly:\n#ifdef VERTEX\n#version 100\nvoid main() { gl_Position = vec4(1.0); }\n#endif\n"
           "#ifdef FRAGMENT\n#version 100\n#if 1\nprecision highp float;\n#endif\nvoid main() { gl_FragColor = vec4(" +
           color + "); }\n#endif\n";
}

}  // namespace

TEST_CASE("each dialect is recognised by its content") {
    struct Row {
        const char* path;
        const char* text;
        const char* outline;
    };
    for (const auto& [path, text, expected] : std::vector<Row>{
             {"a.txt", "void mainImage(out vec4 c, vec2 p) { c = texture2D(iChannel1, p) * iGlobalTime; }",
              "shadertoy: fragment"},
             {"a.glsl", "uniform int iTime;\n#define mainImage(c, p) c = vec4(iTime) + iMouse", "shadertoy: fragment"},
             {"a.frag", "void main() { gl_FragColor = gl_FragCoord / iResolution.x; }", "shadertoy: fragment"},
             {"a.frag", "uniform vec3 iResolution; void main() { gl_FragColor = iResolution.xyzz; }", "glsl: fragment"},
             {"a.glsl", "vec4 transition(vec2 p) { return mix(getFromColor(p), getToColor(p), progress); }",
              "gl-transitions: fragment"},
             {"a.frag",
              "#include <flutter/runtime_effect.glsl>\nuniform vec2 size; out vec4 o;"
              "void main() { o = (FlutterFragCoord() / size).xyxy * 2; }",
              "flutter: fragment"},
             {"a.glsl", "#include <common>\nvoid main() { gl_Position = vec4(position * PI, 1.0); }",
              "threejs: vertex"},
             {"a.vert", "attribute vec3 position; void main() { gl_Position = vec4(position, 1.0); }", "glsl: vertex"},
             {"a.glsl",
              "#if defined(VERTEX)\nvoid main() { gl_Position = vec4(1.0); }\n"
              "#elif defined(FRAGMENT)\nvoid main() { gl_FragColor = vec4(1.0); }\n#endif",
              "libretro-glsl: vertex fragment"},
             {"a.slang",
              "#version 450\n#pragma parameter X \"it's x\" 1.0\n#pragma stage vertex\nvoid main() {}\n"
              "#pragma stage fragment\nvoid main() { discard; }",
              "libretro-slang: vertex fragment"},
             {"a.glsl", "#[compute]\n#version 450\nlayout(local_size_x = 8) in; void main() {}", "godot-glsl: compute"},
             {"a.glsl",
              "// Compiled by HLSLCC 0.73\n#version 310 es\nINTERFACE_LOCATION(0) out vec4 out_Target0;\n"
              "INTERFACE_BLOCK(0, flat, in, TEXCOORD0, vec4, Data) in_TEXCOORD0;"
              "void main() { out_Target0 = in_TEXCOORD0.Data; }\n// @Inputs: f4:in_TEXCOORD0",
              "unreal: fragment"},
             {"a.frag", "float4 main(float4 c : TEXCOORD0) : SV_Target { return c; }", "hlsl: fragment"},
             {"a.shader", "shader_type spatial; render_mode unshaded;", "godot: vertex fragment"},
             {"a.gdshader", "shader_type sky; void sky() { COLOR = texture(RADIANCE, EYEDIR).rgb * SKY_COORDS.x; }",
              "godot: fragment"},
             {"a.gdshader", "shader_type fog; void fog() { DENSITY = SDF; }", "godot: compute"},
             {"a.gdshader",
              "shader_type particles; void start() { ACTIVE = true; }"
              "void process() { TRANSFORM[3].xyz += VELOCITY * DELTA;"
              "emit_subparticle(TRANSFORM, VELOCITY, COLOR, CUSTOM, FLAG_EMIT_COLOR); }",
              "godot: compute"},
         }) {
        INFO(text);
        CHECK(outline(read_text(path, text)) == expected);
    }
    CHECK(outline(read_text("a.vert", "void main() { gl_Position = uv.xyxy; }", {.dialect = "ThreeJS"})) ==
          "threejs: vertex");
}

TEST_CASE("a language that we do not compile is named, with the way in") {
    CHECK_THAT(error_of("a.slang", "[shader(\"fragment\")] float4 f() : SV_Target { return 1; }"),
               Catch::Contains("slangc"));
    CHECK_THAT(error_of("a.wgsl", "@fragment fn main() {}"), Catch::Contains("is WGSL"));
    CHECK_THAT(error_of("a.shader", "Shader \"A\" { SubShader { Pass { CGPROGRAM\nENDCG } } }"),
               Catch::Contains("fixed-function pass"));
}

TEST_CASE("a Shadertoy channel is a cube map when only that compiles") {
    const ShaderModule module = compile(
        "a.glsl", "void mainImage(out vec4 c, vec2 p) {\nc = texture(iChannel0, p) +\ntexture(iChannel2, p.xyx); }");
    REQUIRE(module.assumptions.size() == 1);
    CHECK(module.assumptions[0].message == "taken to be cube maps: iChannel2");
    CHECK(joined(places_of(module, SpvOpImageSampleImplicitLod)) == "a.glsl:2 a.glsl:3");
}

TEST_CASE("a Shadertoy tab gets the Common tab beside it") {
    const ShaderFile file =
        read_text("sea/Buffer A.glsl", "void mainImage(out vec4 c, vec2 p) { vec4 main = SKY; c = main; }", {},
                  {{"sea/Common.glsl", "#define SKY vec4(0.5)"}});
    CHECK(joined(file.included) == "sea/Common.glsl");
    CHECK(assumed_by(file.modules.at(0)) == "common-tab");
}

TEST_CASE("three.js chunks come from node_modules, or are said to be left out") {
    const std::string text = "void main() { gl_FragColor = vec4(cameraPosition, 1.0);\n#include <dim>\n}";
    const std::string chunk = "node_modules/three/src/renderers/shaders/ShaderChunk/dim.glsl.js";
    const ShaderModule whole =
        compile("src/a.frag", text, {}, {{chunk, "export default /* glsl */`\ngl_FragColor *= gl_FragColor;\n`;"}});
    CHECK(joined(places_of(whole, SpvOpFMul)) == chunk + ":2");
    CHECK(assumed_by(compile("src/a.frag", text)) == "missing-chunk");
}

TEST_CASE("a user's prelude gives the version, the declarations and even main") {
    const MemoryFiles::Texts engine{{"engine.glsl",
                                     "#version 300 es\nprecision mediump float; in vec4 tint; out vec4 o;"
                                     "vec4 effect(); void main() { o = effect(); }"}};
    const ShaderFile file =
        read_text("a.frag", "\nvec4 effect() { return tint * tint; }", {.prelude = "engine.glsl"}, engine);
    CHECK(widths_of(file.modules.at(0), SpvOpFMul) == "16");
    CHECK(joined(places_of(file.modules.at(0), SpvOpFMul)) == "a.frag:2");
    CHECK(joined(file.included) == "engine.glsl");
}

TEST_CASE("libretro's GLSL is read as a phone reads it") {
    const std::string text =
        "#version 130\n#ifdef VERTEX\nuniform mat4 MVPMatrix; void main() { gl_Position = MVPMatrix[0]; }\n"
        "#elif defined(FRAGMENT)\n#ifdef GL_ES\nprecision mediump float;\n#endif\n"
        "in vec4 a; out vec4 o; void main() { o = a * a * TWO; }\n#endif";
    CHECK(widths_of(compile("a.glsl", text, {.defines = {"TWO=a", "FRAGMENT"}}), SpvOpFMul) == "16 16");
    const ShaderModule desktop = compile("a.glsl", text, {.defines = {"TWO=2"}, .stage = Stage::fragment});
    CHECK(widths_of(desktop, SpvOpFMul) == "32");
    CHECK(assumed_by(desktop) == "glsl-version");
}

TEST_CASE("a Godot shader's stages hold the user's code and what it reads and writes") {
    const ShaderFile file =
        read_text("game/fx/a.gdshader", R"(shader_type spatial;
        #include "res://lib/wave.gdshaderinc"
        group_uniforms Look;
        instance uniform vec4 tint : source_color = vec4(1.0);
        uniform sampler2D input : hint_default_white, filter_linear;
        varying flat float height;
        varying vec3 to_light;
        void vertex() { lift(VERTEX.y); height = VERTEX.y; }
        void fragment() {
            mediump vec4 c = texture(input, UV);
            ALBEDO = (c * c).rgb; to_light = NORMAL * dFdx(height);
            ALPHA = tint.a; ALPHA_SCISSOR_THRESHOLD = 0.5;
        }
        void light() { DIFFUSE_LIGHT += to_light; })",
                  {}, {{"game/lib/wave.gdshaderinc", "void lift(inout float y) { y += sin(TIME); }"}});
    REQUIRE(outline(file) == "godot: vertex fragment");
    CHECK_THAT(variables_of(file.modules[0], SpvStorageClassOutput), Catch::EndsWith("height to_light"));
    CHECK(joined(places_of(file.modules[0], SpvOpFAdd)) == "game/lib/wave.gdshaderinc:1");
    const ShaderModule& fragment = file.modules[1];
    CHECK(variables_of(fragment, SpvStorageClassInput) == "drawcost_normal drawcost_uv drawcost_vertex height");
    CHECK(variables_of(fragment, SpvStorageClassOutput) == "drawcost_result");
    CHECK_THAT(widths_of(fragment, SpvOpFMul), Catch::StartsWith("16"));
    CHECK(places_of(fragment, SpvOpKill).size() == 1);
    CHECK_THAT(fragment.assumptions.at(0).message, Catch::Contains("is lit as by Godot's Mobile renderer"));
    CHECK(error_of("a.gdshader", "shader_type canvas_item;\nvoid fragment() {\nALBEDO = vec3(1.0); }") ==
          "a.gdshader:3: 'ALBEDO': undeclared identifier, in `ALBEDO = vec3(1.0); }`");
}

TEST_CASE("a Unity dump gives each pass its state, and each set of keywords its programs") {
    const std::string gles = "\n-- Vertex shader for \"gles\":";
    const std::string dump =
        "Shader \"A\" {\nSubShader {\n Pass {\n  Name \"Glow\"\n  ZWrite Off\n  ZTest Always\n  Blend One One\n"
        "  Stencil {\n   Pass Keep\n  }\n" +
        unity_variant("Global Keywords: FOG\nLocal Keywords: _A\n-- Hardware tier variant: Tier 1" + gles, "1.0") +
        unity_variant("-- Hardware tier variant: Tier 2" + gles, "1.0") +
        unity_variant("-- Hardware tier variant: Tier 3" + gles, "0.5") +
        "-- Vertex shader for \"metal\":\n#include <metal_stdlib>\n }\n Pass {\n  Cull Front\n" +
        unity_variant("No keywords set in this variant." + gles, "1.0") + " }\n}\n}\n";
    const ShaderFile file = read_text("a.shader", dump);
    REQUIRE(outline(file) ==
            "unity: Glow:vertex+FOG+_A Glow:fragment+FOG+_A Glow:fragment+FOG+_A+tier=3 #2:vertex #2:fragment");
    CHECK(file.modules[1].render_state == RenderState{"One One", "Back", "Always", false});
    CHECK(file.modules[4].render_state == RenderState{"Off", "Front", "LEqual", true});
    CHECK(file.first_identical == std::vector<std::size_t>{0, 1, 2, 0, 1});
    CHECK(assumed_by(file.modules[0]) == "platform-not-priced");
    CHECK_THAT(error_of("a.shader", dump.substr(0, dump.find("precision"))), Catch::Contains("cut off"));
    CHECK_THAT(error_of("a.shader", dump.substr(0, dump.find("No keywords"))), Catch::Contains("cut off"));

    const std::string older =
        "Shader \"A\" {\nSubShader {\nPass {\nProgram \"vp\" {\nSubProgram \"gles3 \" {\nKeywords { \"B\" }\n"
        "\"#version 300 es\n#ifdef FRAGMENT\nout lowp vec4 o; void main() { o = vec4(1); }\n#endif\"\n}\n}\n}\n}\n}";
    CHECK(outline(read_text("a.shader", older)) == "unity: #1:fragment+B");
}

TEST_CASE("HLSL is 16-bit where all of an operation's operands are") {
    struct Row {
        const char* why;
        const char* body;
        SpvOp op;
        const char* widths;
    };
    for (const auto& [why, body, op, widths] : std::vector<Row>{
             {"an intrinsic", "return max(h, h.yxzw);", SpvOpExtInst, "16"},
             {"a literal adapts", "return h * 2.0h * 0.5.xxxx;", SpvOpFMul, "16"},
             {"a float widens", "return h * f * h;", SpvOpFMul, "32 32"},
             {"a float variable stays wide", "float4 a = h, b = h * h; return a * b;", SpvOpFMul, "16 32"},
             {"storing narrows only afterwards", "half4 a = f * f; return a * a;", SpvOpFMul, "32 16"},
             {"members", "S s = {h, f}; return s.h * s.h * s.f;", SpvOpFMul, "16 32"},
             {"a helper's result", "return twice(h) * h;", SpvOpFMul, "16"},
         }) {
        INFO(why);
        const ShaderModule module = compile("a.hlsl",
                                            "struct S { half4 h; float4 f; }; half4 twice(half4 x) { return x + x; }"
                                            "float4 twice(float4 y) { return y + y; }"
                                            "float4 main(min16float4 h : A, float4 f : B) : SV_Target {" +
                                                std::string(body) + "}");
        CHECK(widths_of(module, op) == widths);
    }
    const std::string halves = "half4 main(half4 h : A) : SV_Target { return h * h; }";
    const ShaderModule wide = compile("a.hlsl", halves, {.defines = {"half=float"}});
    CHECK(widths_of(wide, SpvOpFMul) == "32");
    CHECK(wide.assumptions.at(0).message == "half is read as 32-bit float");
}

TEST_CASE("HLSL's entry points and their stages are found") {
    const std::string effect = R"(
        struct V { float4 p : SV_Position; float2 uv : TEXCOORD0; };
        Texture2D texture[4]; SamplerState s; RWBuffer<float> data;
        V place(float4 p) { V v = {p, p.xy}; return v; }
        V VSMain(float4 p : POSITION) { return place(p); }
        void shade(V v, out float4 c : SV_Target0) {
            c = select(v.p > 0, texture[NonUniformResourceIndex(1)].Sample(s, v.uv, int2(0, 0), 1.0), 0.xxxx);
        }
        [numthreads(8, 1, 1)] void fill(uint i : SV_DispatchThreadID) { data[i] = 1; }
        [shader("miss")] void sky(inout Payload p) { TraceRay(); })";
    const ShaderFile file = read_text("a.hlsl", effect);
    CHECK(outline(file) == "hlsl: vertex:VSMain fragment:shade compute:fill");
    CHECK(assumed_by(file.modules.at(1)) == "stage-not-priced tiled-resource");
    CHECK(compile("a.hlsl", effect, {.entry_point = "fill"}).stage == Stage::compute);
    CHECK_THAT(error_of("a.hlsl", effect, {.entry_point = "fil"}), Catch::Contains("did you mean 'fill'"));
    CHECK(outline(read_text("a.fx",
                            "sampler2D s; float4 paint(float2 uv : TEXCOORD0) : COLOR { return tex2D(s, uv); }"
                            "technique T { pass P { PixelShader = compile ps_2_0 paint(); } }")) ==
          "hlsl: fragment:paint");
}

TEST_CASE("a matrix expands over the keywords that a file uses, and equal programs are marked") {
    ShaderImportOptions options;
    for (const char* axis : {"FOG", "UNUSED", "TAPS = 1, 2", "7=0,3"}) options.variants.add(axis);
    std::size_t last_total = 0;
    const std::string text =
        "#version 450\nlayout(location = 0) out vec4 o;\nvoid main() {\n#ifdef FOG\no = vec4(TAPS);\n#endif\n}";
    options.progress = [&](std::size_t, std::size_t total) { last_total = total; };
    const ShaderFile file = read_text("a.frag", text, options);
    CHECK(outline(file) == "glsl: fragment+TAPS=1 fragment+TAPS=2 fragment+FOG+TAPS=1 fragment+FOG+TAPS=2");
    CHECK(file.first_identical == std::vector<std::size_t>{0, 0, 2, 3});
    CHECK(last_total == 4);

    options.defines = {"TAPS=oops"};
    CHECK_THAT(error_of("a.frag", text, options), Catch::StartsWith("a.frag:5: with FOG: 'oops': undeclared"));

    const ShaderFile constants = read_text(
        "a.frag", "#version 450\nlayout(constant_id = 7) const int n = 1; out vec4 o; void main() { o = vec4(n); }",
        options);
    REQUIRE(outline(constants) == "glsl: fragment+7=0 fragment+7=3");
    CHECK(constants.modules[1].specialization.at(7) == 3);
    CHECK(constants.first_identical == std::vector<std::size_t>{0, 1});
}

TEST_CASE("a matrix refuses what is malformed or too large") {
    VariantMatrix matrix;
    matrix.add("_,A,B");
    matrix.add("SIZE=vec2(1, 2),vec2(3)");
    CHECK(joined(matrix.expand("a").at(2)) == "A SIZE=vec2(1, 2)");
    CHECK(matrix.expand("a").size() == 6);
    for (const char* axis : {"", "A", "X=", "X,,Y", "3", "3=big", "two words", "=1"})
        CHECK_THROWS_AS(matrix.add(axis), InputError);
    for (int i = 0; i < 10; ++i) matrix.add("K" + std::to_string(i));
    CHECK_THROWS_WITH(matrix.expand("a"), Catch::StartsWith("a: has 6144 variants, past the limit of 4096; fix some"));
}

}  // namespace drawcost::test
