// A program counts its own work as it runs, on a graph with no rewrite, unrolling or flattening.
#include <catch2/catch.hpp>
#include <cmath>

#include "tests/analyser/evaluate.h"
#include "tests/analyser/program_writer.h"
#include "tests/analyser/shaders.h"

namespace drawcost::test {
namespace {

constexpr LowerOptions literal{
    .has_16_bit = false, .relaxed_is_16_bit = false, .max_selected_array = 256, .rewrite = false};

/// The uniforms of `fragment`, as `evaluate` sets them.
PricingOptions uniforms_of(std::uint32_t seed) {
    return {.assumed = {{"u", input_value("", 0, seed)},
                        {"v", input_value("", 1, seed)},
                        {"count", std::trunc(3 * std::abs(input_value("", 2, seed)))}}};
}

void check_runs(std::uint32_t program) {
    const bool gives_uniforms = program % 2 == 0;
    ProgramWriter writer(program, gives_uniforms ? ProgramWriter::Loops::by_uniforms : ProgramWriter::Loops::limited);
    const std::string functions = writer.functions();
    const std::string body = writer.main();
    INFO("program " << program << '\n' << functions << '\n' << body);
    const ShaderModule module = fragment(body, functions);
    const LoweredShader plain = lower_shader(module, literal);
    PartCost cost = toy_cost(module).parts.at(0);
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
        INFO("inputs " << seed);
        const std::map<std::string, double> run = evaluate(plain.graph, plain.declarations, seed);
        if (run.contains("discarded")) continue;
        if (gives_uniforms) cost = toy_cost(module, uniforms_of(seed)).parts.at(0);
        REQUIRE(cost.longest.texture_samples >= run.at("tint[0]"));
        REQUIRE(cost.longest.cycles[Unit::texture].value >= run.at("tint[0]"));
        REQUIRE(cost.longest.cycles[Unit::load_store].value >= run.at("tint[1]"));
        REQUIRE(cost.longest.cycles[Unit::arithmetic].value >= 2 * run.at("tint[2]"));
        REQUIRE(cost.shortest.texture_samples <= run.at("tint[0]"));
        REQUIRE(cost.warp.texture_samples >= cost.longest.texture_samples);
    }
}

}  // namespace

TEST_CASE("no run of a random program is longer than its longest path") {
    // 808 has two tests that end a loop on the same trip, and 1861 a value left over from an earlier call.
    check_runs(static_cast<std::uint32_t>(GENERATE(range(0, 100), 808, 1861)));
}

TEST_CASE("nor is one of many more programs", "[.long]") {
    check_runs(static_cast<std::uint32_t>(GENERATE(range(100, 3000))));
}

}  // namespace drawcost::test
