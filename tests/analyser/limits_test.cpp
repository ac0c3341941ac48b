// Shaders that are small as files, and endless as programs.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "estimator/import/shader/spirv/words.h"
#include "estimator/shader/ir/dominator_tree.h"
#include "tests/analyser/shaders.h"

namespace drawcost::test {
namespace {

using Catch::Contains;

constexpr const char* too_large = "over 4,000,000 instructions";

/// A shader that runs `leaf` two to the power `levels` times.
ShaderModule doubling(const std::string& leaf, int levels) {
    std::string functions = "void f0() {" + leaf + "}";
    for (int level = 1; level <= levels; ++level)
        functions += fmt::format(" void f{0}() {{ f{1}(); f{1}(); }}", level, level - 1);
    return fragment(fmt::format("result = a; f{}();", levels), functions);
}

ShaderModule nested_loops(int depth, int trips) {
    std::string body;
    for (int i = 0; i < depth; ++i) body += fmt::format("for (int i{0} = 0; i{0} < {1}; ++i{0})", i, trips);
    return fragment(body + "color = texture(picture, color.xy);");
}

double samples(const ShaderModule& module) { return toy_cost(module).parts[0].longest.texture_samples; }

}  // namespace

TEST_CASE("calls that double at each level are refused") {
    CHECK_THROWS_WITH(toy_cost(doubling("", 60)), Contains(too_large));
    CHECK_THROWS_WITH(toy_cost(doubling("float m[4000]; m[n] = 1.0;", 16)), Contains(too_large));
}

TEST_CASE("a huge array costs nothing to declare, and is refused when copied") {
    CHECK_NOTHROW(toy_cost(fragment("float m[100000000]; m[n] = a; result = m[n + 1];")));
    CHECK_THROWS_WITH(toy_cost(fragment("float m[100000000]; m[n] = a; float k[100000000] = m; result = k[1];")),
                      Contains(too_large));
}

TEST_CASE("one load of a huge array is refused before it starts") {
    ShaderModule module = fragment("vec4 copy[64] = table; color = copy[n];");
    for (const SpirvInstruction& instruction : instructions_of(module.spirv))
        if (instruction.op() == SpvOpConstant && instruction[3] == 64)
            module.spirv[static_cast<std::size_t>(&instruction.words[3] - module.spirv.data())] = 2'500'000;
    CHECK_THROWS_WITH(toy_cost(module), Contains("copies a value of over 65,536 scalars"));
}

TEST_CASE("a loop that never ends is refused") {
    CHECK_THROWS_WITH(toy_cost(fragment("while (true) result += a;")), Contains("never ends"));
}

TEST_CASE("nested constant loops multiply, up to a limit") {
    CHECK(samples(nested_loops(3, 1'000'000)) == Approx(1e18));
    CHECK(samples(nested_loops(30, 2)) == Approx(1 << 30));
    CHECK_THROWS_WITH(toy_cost(nested_loops(60, 1'000'000)), Contains("make over 1e+30 trips"));
}

TEST_CASE("counting trips one by one has a limit, which plain counters do not use up") {
    CHECK_THROWS_WITH(toy_cost(doubling("for (float i = 0.0; i < 1e6; ++i) result = sin(result);", 5)),
                      Contains("takes over 40,000,000 steps"));
    CHECK(samples(doubling("for (int i = 0; i < 1000000; ++i) color = texture(picture, color.xy);", 5)) == 32e6);
}

TEST_CASE("a plain counter makes the trips that it does in C++") {
    const auto [loop, trips] = GENERATE(table<const char*, double>({
        {"int i = 0; i <= 1000; i += 7", 143},
        {"int i = 500; i > -500; i -= 3", 334},
        {"uint i = 100u; i >= 10u; --i", 91},
        {"uint i = 99u; i < 100u; --i", 100},    // It ends by wrapping.
        {"int i = 2147483600; i > 0; ++i", 48},  // So does this.
    }));
    INFO(loop);
    CHECK(samples(fragment(fmt::format("for ({}) color = texture(picture, color.xy);", loop))) == trips);
}

TEST_CASE("a header that claims millions of ids changes nothing, and one past SPIR-V's limit is refused") {
    ShaderModule module = fragment("color = texture(picture, p.xy);");
    module.spirv[3] = 0x3FFFFF;
    CHECK(samples(module) == 1);
    module.spirv[3] = 0xFFFFFFFF;
    CHECK_THROWS_WITH(toy_cost(module), Contains("claims more ids"));
}

TEST_CASE("the common dominator is where two chains of parents meet") {
    std::mt19937 random(Catch::rngSeed() + 1);
    ir::DominatorTree tree;
    constexpr ir::BlockId size = 500;
    for (ir::BlockId block = 1; block < size; ++block)
        tree.add(block - 1 - std::min<ir::BlockId>(block - 1, random() % 3));
    for (int round = 0; round < 500; ++round) {
        ir::BlockId a = random() % size;
        ir::BlockId b = random() % size;
        const ir::BlockId common = tree.common(a, b);
        while (a != b) (a > b ? a : b) = tree.parent(std::max(a, b));
        CHECK(common == a);
    }
}

}  // namespace drawcost::test
