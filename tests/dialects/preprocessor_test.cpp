#include "estimator/import/shader/text/preprocessor.h"

#include <catch2/catch.hpp>
#include <random>

#include "tests/dialects/shaders.h"

namespace drawcost::test {
namespace {

/// The tokens with spaces between, or the error.
std::string expand(const std::string& text, MemoryFiles::Texts others = {},
                   const std::vector<std::string>& defines = {}) {
    others["src/a.glsl"] = text;
    const MemoryFiles files(std::move(others));
    Sources sources(files, "src/a.glsl", {"lib"});
    try {
        const Preprocessed result = preprocess({sources.open("src/a.glsl").tokens}, defines, sources);
        std::vector<std::string> words;
        words.reserve(result.code.tokens.size());
        for (const Token& token : result.code.tokens) words.emplace_back(token.text);
        return joined(words);
    } catch (const InputError& error) {
        return error.what();
    }
}

struct Row {
    const char* why;
    const char* text;
    const char* expected;
};

}  // namespace

TEST_CASE("macros and conditions follow C") {
    for (const auto& [why, text, expected] : std::vector<Row>{
             {"a macro is not expanded inside itself", "#define a a + b\n#define b a\na", "a + a"},
             {"arguments expand first", "#define f(x) x x\n#define n 1\nf(f(n))", "1 1 1 1"},
             {"a name with no call stays", "#define f(x) x\nf + f\n(2)", "f + 2"},
             {"a space makes it an object", "#define f (x) x\nf", "( x ) x"},
             {"an expansion can end in a call's name", "#define f(x) x*2\n#define g f\ng(3)", "3 * 2"},
             {"commas in brackets stay", "#define f(a, b) b a\nf((1, 2), 3)", "3 ( 1 , 2 )"},
             {"pasting takes arguments as written", "#define n 1\n#define p(a, b) a##b\np(n, 2) p(, n) p(x,)",
              "n2 1 x"},
             {"a pasted name expands", "#define v2 7\n#define p(a) v ## a\np(2)", "7"},
             {"the rest of the arguments", "#define f(a, ...) g(__VA_ARGS__, a)\nf(1, 2, 3)", "g ( 2 , 3 , 1 )"},
             {"a quoted argument", "#define s(x) #x\ns(a + b)", "\"a + b\""},
             {"a directive among arguments", "#define f(x) x\nf(\n#if 0\n1\n#else\n2\n#endif\n)", "2"},
             {"continued lines", "#define a 1 \\ \r\n + 2\na __LINE__", "1 + 2 3"},
             {"old Mac line ends", "// note\r#define a 1\ra __LINE__", "1 3"},
             {"a comment inside a directive", "#define a 1 /* \n */ + 2\na", "1 + 2"},
             {"exponents", "#define e 0\n1e+5 0xe+e 1.e-2f", "1e+5 0xe + 0 1.e-2f"},
             {"only the first true branch", "#if 0\na\n#elif 1\nb\n#elif 1\nc\n#else\nd\n#endif", "b"},
             {"skipped text is not judged", "#if 0\n#if ((\n#oops\n#else\na\n#endif\n#endif\nb", "b"},
             {"precedence", "#if 1 + 2 * 3 == 7 && (1 << 4 | 1) == 0x11 && -7 / 2 == -3 && -1 < 0\ny\n#endif", "y"},
             {"no division on the side not taken", "#if 0 && 1 / 0 || (1 ? 2 : 1 % 0)\ny\n#endif", "y"},
             {"defined from a macro", "#define A\n#define T defined(A)\n#if T && !defined B && !C\ny\n#endif", "y"},
         }) {
        INFO(why);
        CHECK(expand(text) == expected);
    }
    CHECK(expand("A B C F(2)", {}, {"A", "B=1", "B=x y", "C=", "F(x)=x==x"}) == "1 x y 2 == 2");
}

TEST_CASE("a faulty directive is reported with its line") {
    for (const auto& [why, text, expected] : std::vector<Row>{
             {"no end", "\n#if 1\n", "src/a.glsl:2: this #if has no #endif, in `#if 1`"},
             {"no start", "#endif", "src/a.glsl:1: this #endif has no #if, in `#endif`"},
             {"a float", "#if 1.5\n#endif", "src/a.glsl:1: '1.5' has no place in this condition, in `#if 1.5`"},
             {"zero", "#if 1/0\n#endif", "src/a.glsl:1: the condition divides by zero, in `#if 1/0`"},
             {"its own error", "#error no fog", "src/a.glsl:1: the shader stops itself, in `#error no fog`"},
             {"arguments", "#define f(a)\nf(1,2)",
              "src/a.glsl:2: macro 'f' takes 1 arguments and is given 2, in `f(1,2)`"},
             {"a comment", "a\n/* b", "src/a.glsl:2: this comment never ends, in `/* b`"},
         }) {
        INFO(why);
        CHECK(expand(text) == expected);
    }
}

TEST_CASE("includes are found as glslc finds them, and then by guessing") {
    const MemoryFiles::Texts files{{"src/x.h", "beside"},
                                   {"lib/x.h", "listed"},
                                   {"lib/deep/y.h", "#include \"z.h\""},
                                   {"lib/deep/z.h", "nested"},
                                   {"includes/glsl/w.h", "guessed"},
                                   {"src/once.h", "#pragma once\nonce"}};
    CHECK(expand("#include \"x.h\"\n#include <x.h>", files) == "beside listed");
    CHECK(expand("#include <deep/y.h>\n#include \"deep\\z.h\"", files) == "nested nested");
    CHECK(expand("#define N \"w.h\"\n#include N", files) == "guessed");
    CHECK(expand("#include \"once.h\"\n#include \"../src/once.h\"", files) == "once");
    CHECK_THAT(expand("\n#include \"no.h\""), Catch::StartsWith("src/a.glsl:2: cannot find the include 'no.h'"));
    for (const char* url : {"#include \"https://example.invalid/a.h\"", "#include <https://example.invalid/a.h>"})
        CHECK_THAT(expand(url), Catch::Contains("must be a local file, not a URL"));
}

TEST_CASE("text that grows without end is refused") {
    CHECK_THAT(expand("#include \"b.h\"", {{"src/b.h", "#include \"a.glsl\""}}), Catch::Contains("in a cycle"));
    CHECK(expand("#ifndef A\n#define A\n#include \"b.h\"\na\n#endif", {{"src/b.h", "#include \"a.glsl\"\nb"}}) ==
          "b a");

    MemoryFiles::Texts chain;
    for (int i = 0; i < 70; ++i) chain["src/" + std::to_string(i)] = "#include \"" + std::to_string(i + 1) + '"';
    CHECK_THAT(expand("#include \"0\"", chain), Catch::Contains("includes nest past the limit of 64"));

    // Each include doubles a long file that is all skipped.
    std::string skipped = "#if 0\n";
    for (int i = 0; i < 20'000; ++i) skipped += "x ";
    MemoryFiles::Texts doubling{{"src/30", skipped + "\n#endif"}};
    for (int i = 0; i < 30; ++i) {
        const std::string line = "#include \"" + std::to_string(i + 1) + "\"\n";
        doubling["src/" + std::to_string(i)] = line + line;
    }
    CHECK_THAT(expand("#include \"0\"", doubling), Catch::Contains("past the limit of 8 million tokens"));

    std::string calls = "#define f(x) x\n";
    for (int i = 0; i < 300; ++i) calls += "f(";
    CHECK_THAT(expand(calls + std::string(300, ')')), Catch::Contains("macro calls nest past the limit of 200"));
    CHECK_THAT(expand("#if " + std::string(300, '(')), Catch::Contains("nests past the limit of 200"));
}

TEST_CASE("a random condition has the value that C++ gives it") {
    std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat
    for (int round = 0; round < 200; ++round) {
        const auto pick = [&] { return static_cast<int>(random() % 19) - 9; };
        const int a = pick();
        const int b = pick();
        const int c = pick() | 1;
        const int value = a - b * c + (a < b ? a % c : b / c) - ((a & b) ^ ~c);
        CHECK(expand("#if a - b * c + (a < b ? a % c : b / c) - (a & b ^ ~c) == value\ny\n#endif", {},
                     {"a=" + std::to_string(a), "b=" + std::to_string(b), "c=" + std::to_string(c),
                      "value=" + std::to_string(value)}) == "y");
    }
}

}  // namespace drawcost::test
