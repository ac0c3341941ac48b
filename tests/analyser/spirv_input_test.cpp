// SPIR-V as other tools leave it: optimised, unknown or damaged.
#include <catch2/catch.hpp>
#include <random>
#include <spirv-tools/optimizer.hpp>
#include <spirv_cross.hpp>

#include "base/files/find_files.h"
#include "estimator/estimate/shader/shader_files.h"
#include "models/catalog/catalog.h"
#include "tests/analyser/evaluate.h"
#include "tests/analyser/shaders.h"
#include "tests/support/files.h"

namespace drawcost::test {
namespace {

using Catch::Contains;

ShaderModule optimised(ShaderModule module) {
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_5);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    REQUIRE(
        optimizer.RegisterPerformancePasses().Run(module.spirv.data(), module.spirv.size(), &module.spirv, options));
    return module;
}

const char* const search_loop =
    "int i = 0; float x = a;"
    "for (; i < 6; ++i) { x = x * 0.5 + table[i].x; if (x > b) break; if (x < c) continue; x += first(x); }"
    "result = x + float(i);";
const char* const early_returns =
    "float first(float x) { for (int i = 0; i < count; ++i) if (table[i].y > x) return table[i].z; return u; }";

}  // namespace

TEST_CASE("the sample shaders cost the same after spirv-opt") {
    const Catalog catalog;
    const std::array gpus{&catalog.gpu("mali-g78")};
    int compared = 0;
    for (const FoundFile& file : find_files({source_path("samples/shaders")}, is_shader_path)) {
        for (const ShaderModule& module : read_shader(file.path).modules) {
            const ShaderCost before = price_shader(module, gpus)[0];
            const ShaderCost after = price_shader(optimised(module), gpus)[0];
            INFO(file.path);
            REQUIRE(after.parts.size() == before.parts.size());
            for (std::size_t i = 0; i < before.parts.size(); ++i, ++compared)
                CHECK(after.parts[i].total.cycles.bound().value ==
                      Approx(before.parts[i].total.cycles.bound().value).epsilon(0.05));
        }
    }
    CHECK(compared >= 10);
}

TEST_CASE("live inputs, outputs and textures are among those that SPIRV-Cross reflects") {
    int compared = 0;
    for (const FoundFile& file : find_files({source_path("samples/shaders")}, is_shader_path)) {
        for (const ShaderModule& module : read_shader(file.path).modules) {
            const spirv_cross::Compiler reference(module.spirv);
            const auto resources = reference.get_shader_resources(reference.get_active_interface_variables());
            const auto check = [&](const auto& reflected, const std::string& name, spv::Decoration kind, int number) {
                INFO(file.path << ": " << name);
                const auto found = std::ranges::find(reflected, name, &spirv_cross::Resource::name);
                REQUIRE(found != reflected.end());
                CHECK(static_cast<int>(reference.get_decoration(found->id, kind)) == number);
                ++compared;
            };
            const ShaderTraits traits = toy_cost(module).traits;
            for (const InterfaceUse& use : traits.inputs)
                check(resources.stage_inputs, use.name, spv::DecorationLocation, use.location);
            for (const InterfaceUse& use : traits.outputs)
                check(resources.stage_outputs, use.name, spv::DecorationLocation, use.location);
            for (const TextureRead& read : traits.textures)
                check(resources.sampled_images, read.name, spv::DecorationBinding, read.binding);
        }
    }
    CHECK(compared >= 40);
}

TEST_CASE("values that leave an unrolled loop by several exits are merged") {
    const ShaderModule module = fragment(search_loop, early_returns);
    const LowerOptions unrolling{.max_unrolled_trips = 16, .max_unrolled_size = 2000};
    const LoweredShader source = lower_shader(module, {});
    const LoweredShader with_phis = lower_shader(optimised(module), unrolling);
    for (std::uint32_t seed = 0; seed < 40; ++seed)
        CHECK(evaluate(with_phis.graph, with_phis.declarations, seed).at("result[0]") ==
              Approx(evaluate(source.graph, source.declarations, seed).at("result[0]")));
}

TEST_CASE("an instruction with no price is a named assumption") {
    const ShaderCost cost = toy_cost(compile("clock.frag", R"(#version 450
#extension GL_ARB_shader_clock : require
layout(location = 0) out uvec2 ticks;
void main() { ticks = clock2x32ARB(); })"));
    REQUIRE(cost.assumptions.size() == 1);
    CHECK_THAT(cost.assumptions[0].message, Contains("OpReadClockKHR"));
    CHECK(cost.assumptions[0].where.line == 4);
    CHECK(cost.parts[0].total.cycles[Unit::arithmetic].value == 1);
}

TEST_CASE("a jump into the middle of a loop is refused") {
    ShaderModule module;
    REQUIRE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0)
                .Assemble(R"(
        OpEntryPoint Fragment %main "main" %in
        %void = OpTypeVoid
        %bool = OpTypeBool
        %signature = OpTypeFunction %void
        %pointer = OpTypePointer Input %bool
        %in = OpVariable %pointer Input
        %main = OpFunction %void None %signature
        %entry = OpLabel
        %test = OpLoad %bool %in
        OpBranchConditional %test %body %header
        %header = OpLabel
        OpLoopMerge %end %body None
        OpBranchConditional %test %body %end
        %body = OpLabel
        OpBranch %header
        %end = OpLabel
        OpReturn
        OpFunctionEnd)",
                          &module.spirv));
    CHECK_THROWS_WITH(toy_cost(module), Contains("jumps into a loop"));
}

TEST_CASE("a damaged module is priced or refused, and a cut one is refused") {
    const ShaderModule source =
        fragment(std::string(search_loop) + "color = texture(picture, h.xy) * p[n];", early_returns);
    const ShaderModule whole = GENERATE(false, true) ? optimised(source) : source;
    std::mt19937 random(Catch::rngSeed() + 1);
    int refused = 0;
    for (int round = 0; round < 400; ++round) {
        ShaderModule damaged = whole;
        std::uint32_t& word = damaged.spirv[5 + random() % (damaged.spirv.size() - 5)];
        word = round % 2 == 0 ? (word & 0xFFFF0000U) | static_cast<std::uint32_t>(random() % 256)
                              : word ^ 1U << random() % 32;
        try {
            // Types are not checked, so the graph of a damaged module need not be valid.
            const ShaderCost cost = price_shader(damaged, std::array{&toy_gpu()}, {.lines = true}).at(0);
            CHECK(cost.parts.size() == 1);
        } catch (const InputError&) {
            ++refused;
        }
        damaged.spirv.assign(whole.spirv.begin(),
                             whole.spirv.begin() + static_cast<long>(random() % whole.spirv.size()));
        CHECK_THROWS_AS(toy_cost(damaged), InputError);
    }
    CHECK(refused > 40);
}

}  // namespace drawcost::test
