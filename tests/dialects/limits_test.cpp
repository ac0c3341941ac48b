#include "estimator/import/shader/limits.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "estimator/import/shader/text/token.h"
#include "tests/dialects/shaders.h"

namespace drawcost::test {
namespace {

using Catch::Contains;

constexpr const char* too_many_tokens = "past the limit of 8 million tokens";

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

std::string doubling_macros(const std::string& first) {
    std::string text = "#define A0 " + first + "\n";
    for (int level = 1; level <= 40; ++level) text += fmt::format("#define A{0} A{1} A{1}\n", level, level - 1);
    return text + "void main() { A40; }";
}

std::string spirv_bytes(const SpirvWords& words) {
    return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
}

}  // namespace

TEST_CASE("macros that double at each level are refused") {
    CHECK_THAT(error_of("a.frag", doubling_macros(repeated("x ", 100'000))), Contains(too_many_tokens));
    CHECK_THAT(error_of("a.frag", doubling_macros(std::string(100'000, 'x'))), Contains(too_many_tokens));
    CHECK_THAT(error_of("a.frag", doubling_macros(repeated("## ", 100'000))), Contains(too_many_tokens));
    const std::string pastes = "#define P(x) x##x\n#define D(x) P(x)\n";
    CHECK_THAT(error_of("a.frag", pastes + "void main() {" + repeated("D(", 60) + 'y' + repeated(")", 60) + "}"),
               Contains(too_many_tokens));
}

TEST_CASE("includes that double at each level are refused, and each is looked for once") {
    struct Counting final : FileSource {
        [[nodiscard]] bool exists(const std::string& /*path*/) const override { return ++questions > 0; }
        [[nodiscard]] FileData load(const std::string& path) const override {
            const int level = std::stoi(path);
            const std::string includes = repeated(fmt::format("#include \"{}\"\n", level + 1), level < 40 ? 2 : 0);
            return FileData::from_text(path, includes + (level == 0 ? "void main() {}" : ""));
        }
        mutable int questions = 0;
    };
    const Counting files;
    CHECK_THROWS_WITH(read_shader("0.frag", {}, files), Contains(too_many_tokens));
    CHECK(files.questions == 40);
}

TEST_CASE("a shader and its includes share one limit on size") {
    const std::string half(max_shader_bytes / 2, ' ');
    CHECK(error_of("a.frag", half + half + ' ') == "a.frag: with its includes, is past the limit of 64 MB");
    CHECK(error_of("a.frag", "#include \"b.h\"\nvoid main() {}", {}, {{"b.h", half + half}}) ==
          "a.frag: with its includes, is past the limit of 64 MB");
    CHECK(error_of("a.spv", spirv_bytes({SpvMagicNumber}) + half + half) == "a.spv: is past the limit of 64 MB");
    CHECK(tokenize("a + b", nullptr, 3).size() == 3);
    CHECK_THROWS_AS(tokenize("a + b;", nullptr, 3), PastLimit);
}

TEST_CASE("too many includes are refused") {
    std::string text;
    for (std::size_t i = 0; i <= max_include_names; ++i) text += fmt::format("#include \"{}.h\"\n", i);
    CHECK(error_of("a.frag", text) == "a.frag: has includes past the limit of 4096");
}

TEST_CASE("too many variants and programs are refused before any is compiled") {
    ShaderImportOptions options;
    CHECK_THROWS_WITH(options.variants.add("A=" + repeated("1,", 5000) + '2'), Contains("past the limit of 4096"));

    SpirvWords words{SpvMagicNumber, SpvVersion, 0, 9, 0};
    for (int i = 0; i < 5; ++i)
        add_instruction(words, SpvOpEntryPoint, SpirvWords{SpvExecutionModelFragment, 1}, "main");
    for (std::uint32_t id = 0; id < 12; ++id) {
        add_instruction(words, SpvOpDecorate, SpirvWords{2, SpvDecorationSpecId, id});
        options.variants.add(fmt::format("{}=0,1", id));
    }
    add_instruction(words, SpvOpFunction, SpirvWords{3, 1, 0, 4});
    add_instruction(words, SpvOpFunctionEnd, {});
    CHECK_THAT(error_of("a.spv", spirv_bytes(words), options), Contains("has 20480 programs, past the limit of 16384"));
}

TEST_CASE("dropping a qualifier cuts no pair of brackets") {
    CHECK_THAT(error_of("a.frag", "#version 300 es\nlayout(a[noncoherent]) inout vec4 c[1];\nvoid main() {}"),
               Contains("a.frag:2:"));
}

TEST_CASE("a function among the members of pixel local storage is no variable") {
    CHECK_THAT(error_of("a.frag", "#version 300 es\n__pixel_localEXT Tile { f() {} };\nvoid main() { f; }"),
               Contains("a.frag:3: 'f': undeclared identifier"));
}

}  // namespace drawcost::test
