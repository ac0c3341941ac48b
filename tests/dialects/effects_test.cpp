#include <algorithm>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/dialects/shaders.h"
#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost::test {
namespace {

/// On the longest path of each of the file's programs.
std::vector<double> samples_of(const std::string& text) {
    const TempFolder folder;
    const RunResult result = run({"shader", folder.write("a.fx", text), "--gpu", "mali-g52", "--format", "json"});
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
    const nlohmann::json report = nlohmann::json::parse(result.out);
    std::vector<double> samples;
    for (const nlohmann::json& entry : report.at("shaders"))
        samples.push_back(entry.at("costs").at(0).at("texture_samples").at("longest"));
    return samples;
}

}  // namespace

TEST_CASE("an HLSL entry point is found however it gives its result") {
    const std::string loop = "c = 0; for (int i = 0; i < 200; i++) c += tex2D(t, uv + i);";
    const std::string function = GENERATE_COPY(
        "void Shade(float2 uv : TEXCOORD0, out float4 c : COLOR0) {" + loop + "}",
        "void Shade(float2 uv : TEXCOORD0, out float4 c : SV_Target) {" + loop + "}",
        "struct O { float4 c : COLOR0; }; O Shade(float2 uv : TEXCOORD0) { float4 " + loop + " O o = {c}; return o; }",
        "struct I { float2 uv : TEXCOORD0; }; void Shade(I v) { float2 uv = v.uv; float4 " + loop + " clip(c.a); }");
    INFO(function);
    CHECK(samples_of("sampler2D t;" + function) == std::vector<double>{200});
}

TEST_CASE("helpers are not entry points, and main hides none") {
    CHECK(outcome_of("a.hlsl", "struct V { float4 c : COLOR; }; void tint(inout V v, float k) { v.c *= k; }") ==
          "include");
    CHECK(outcome_of("a.hlsl",
                     "float4 main(float4 p : POSITION) : SV_Position { return p; }"
                     "float4 Shade() : SV_Target { return 1; }") == "hlsl: vertex fragment:Shade");
}

TEST_CASE("an effect's state, annotations and techniques are read") {
    const std::string effect = R"(
        float4x4 Place : WORLDVIEWPROJECTION < string UIWidget = "None"; >;
        float Gain <float UIMax = 2;>= 1;
        texture Page < string Name = "a.png"; >; TextureCube Sky;
        sampler PageSampler : register(s0) = sampler_state { Texture = <Page>; AddressU = Clamp; },
                SpareSampler = sampler_state { Texture = <Page>; };
        sampler SkySampler = sampler_state { Texture = (Sky); };
        BlendState Additive { BlendEnable[0] = TRUE; };
        struct Between { float4 p : POSITION0; float2 uv : TEXCOORD0; };
        Between Move(float4 p : POSITION0) { struct Between b = {mul(p, Place), p.xy}; return b; }
        float4 Blur(struct Between b, uniform int taps, uniform sampler2D from) : COLOR {
            float4 c = texCUBE(SkySampler, b.uv.xyx);
            for (int i = 0; i < taps; i++) c += tex2D(from, b.uv + i);
            return c * Gain;
        }
        Technique Low < string Note = "a"; > { pass { VertexShader = compile vs_2_0 Move(); PixelShader = compile ps_2_0 Blur(3, PageSampler); } }
        technique11 High { pass P { SetPixelShader(CompileShader(ps_5_0, Blur(40, PageSampler))); } };)";
    const ShaderFile file = read_text("a.fx", effect);
    CHECK(outline(file) ==
          "hlsl: vertex:Move fragment:Blur+arguments=3,PageSampler fragment:Blur+arguments=40,PageSampler");
    CHECK(std::ranges::any_of(instructions_of(file.modules.at(0).spirv), [](const SpirvInstruction& instruction) {
        return instruction.op() == SpvOpDecorate && instruction[2] == SpvDecorationBuiltIn &&
               instruction[3] == SpvBuiltInPosition;
    }));
    CHECK(samples_of(effect) == std::vector<double>{0, 1 + 3, 1 + 40});
}

TEST_CASE("FXC's loop variables and unsigned types are read") {
    CHECK(samples_of(R"(
        sampler2D t;
        float4 Shade(float2 uv : TEXCOORD0) : COLOR {
            float4 c = 0;
            for (unsigned int i = 0; i < 3; i++) c += tex2D(t, uv + i);
            for (i = 0; i < 4; i++) c += tex2D(t, uv * 2 + i);
            return c;
        })") == std::vector<double>{3 + 4});
}

TEST_CASE("textures that travel in a struct are read") {
    CHECK(samples_of(R"(
        struct Bundle { Texture2D image; SamplerState how; };
        Bundle Pack(Texture2D i, SamplerState s) { Bundle b; b.image = i; b.how = s; return b; }
        float4 Read(Bundle b, float2 st) { return b.image.Sample(b.how, st); }
        Texture2D base, detail; SamplerState how;
        float4 Shade(float2 st : TEXCOORD0) : SV_Target { return Read(Pack(base, how), st) * Read(Pack(detail, how), st); })") ==
          std::vector<double>{2});
}

TEST_CASE("each kernel of a Unity compute shader is priced under each of its keywords") {
    CHECK(outcome_of("a.compute", R"(
        #pragma kernel Small NAME=Small
        #pragma kernel Large NAME=Large
        #pragma multi_compile _ SOFT
        RWTexture2D<fixed4> result;
        [numthreads(8, 8, 1)] void NAME(uint3 id : SV_DispatchThreadID) { result[id.xy] = 1; })") ==
          "hlsl: compute:Small+NAME=Small compute:Small+NAME=Small+SOFT compute:Large+NAME=Large "
          "compute:Large+NAME=Large+SOFT");
}

}  // namespace drawcost::test
