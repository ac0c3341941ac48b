// What each family's compiler makes of a few lines. Each count is the difference between two shaders.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

nlohmann::json costs_of(const std::string& gpu, const std::string& name, const std::string& text) {
    const test::TempFolder folder;
    const test::RunResult result = test::run({"shader", "--format", "json", "--gpu", gpu, folder.write(name, text)});
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
    return nlohmann::json::parse(result.out)["shaders"][0]["costs"];
}

/// The inputs are read whatever `value` is, so that only its own work differs.
nlohmann::json fragment(const std::string& gpu, const std::string& value) {
    return costs_of(gpu, "a.frag", R"(#version 450
        layout(location = 0) in vec3 v;
        layout(location = 1) flat in int i;
        layout(location = 0) out vec4 kept;
        layout(location = 1) out float result;
        layout(binding = 0) uniform Block { vec4 u; ivec2 n; };
        void main() {
            kept = vec4(v * 3.0, i);
            result = )" + value + ";\n}")[0];
}

double arithmetic(const nlohmann::json& cost) { return cost["instructions"]["total"]["arithmetic"]; }

}  // namespace

TEST_CASE("each family selects its own instructions") {
    const auto [gpu, value, instructions] = GENERATE(table<std::string, std::string, double>({
        // A preamble takes work on uniforms out of the threads.
        {"adreno-660", "v.x * exp2(u.x)", 1},
        {"apple-m1", "v.x * exp2(u.x)", 1},
        {"nvidia-tu102", "v.x * exp2(u.x)", 2},
        {"amd-navi21", "v.x * exp2(u.x)", 2},
        // An NVIDIA instruction reads one constant, and an AMD one two.
        {"nvidia-tu102", "v.x * u.x + u.y", 2},
        {"amd-navi21", "v.x * u.x + u.y", 1},
        // AMD's scalar unit takes integer work on uniforms, which leaves a conversion and a product.
        {"amd-navi21", "v.x * float((n.x ^ n.y) >> 2)", 2},
        {"amd-navi21", "max(max(v.x, v.y), v.z)", 1},
        {"nvidia-tu102", "max(max(v.x, v.y), v.z)", 2},
        {"nvidia-tu102", "intBitsToFloat(i * i + n.x)", 1},
        {"adreno-660", "clamp(log2(v.x), 0.0, 1.0)", 1},
        {"adreno-660", "mix(v.x, v.y, step(0.3, v.z))", 2},
        {"apple-m1", "mix(v.x, v.y, step(0.3, v.z))", 1},
        {"adreno-660", "dot(v, u.xyz) + u.w", 3},
        {"nvidia-gk110", "sqrt(v.x)", 2},
        {"nvidia-tu102", "sqrt(v.x)", 1},
        // Imagination's guide gives the groups of each function.
        {"powervr-ge8320", "sin(v.x)", 4},
        {"powervr-ge8320", "asin(v.x)", 67},
    }));
    INFO(gpu << ": " << value);
    CHECK(arithmetic(fragment(gpu, value)) - arithmetic(fragment(gpu, "v.x * v.y")) + 1 == Approx(instructions));
}

TEST_CASE("an SM is bound by its issue rate or by one pipe") {
    const auto cycles = [](const char* gpu, const std::string& step) -> double {
        std::string body;
        for (int i = 0; i < 128; ++i) body += step;
        return costs_of(
            gpu, "a.comp",
            "#version 450\nlayout(binding = 0) buffer B { vec2 data; };\nvoid main() { float x = data.x, y = data.y;" +
                body + "data.x = x; }")[0]["cycles"]["total"]["arithmetic"];
    };
    // 128 multiply-adds, then 128 of those and 128 of max, then 128 of exp2.
    CHECK(cycles("nvidia-tu102", "x = x * x + y;") == Approx(2).margin(0.1));
    CHECK(cycles("nvidia-ga102", "x = x * x + y;") == Approx(1).margin(0.1));
    CHECK(cycles("nvidia-tu102", "x = max(x * x + y, y);") == Approx(2).margin(0.1));
    CHECK(cycles("nvidia-ga102", "x = max(x * x + y, y);") == Approx(2).margin(0.1));
    CHECK(cycles("nvidia-tu102", "x = exp2(x);") == Approx(8).margin(0.1));
}

TEST_CASE("Adreno samples at a plain varying before the shader starts") {
    const auto cost = [](const std::string& at) {
        return costs_of("adreno-740", "a.frag",
                        "#version 450\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 "
                        "color;\nlayout(binding = 0) uniform sampler2D image;\nvoid main() { color = texture(image, " +
                            at + "); }")[0];
    };
    CHECK(arithmetic(cost("uv")) == 0);
    CHECK(cost("uv")["texture_samples"]["total"] == 1);
    CHECK(arithmetic(cost("uv.yx")) == 2);
}

TEST_CASE("Adreno builds a position shader beside the whole vertex shader") {
    const nlohmann::json parts = costs_of("adreno-660", "a.vert", R"(#version 450
        layout(location = 0) in vec4 position;
        layout(location = 0) out float height;
        void main() { gl_Position = position * 3.0; height = position.y + 2.0; })");
    REQUIRE(parts.size() == 2);
    CHECK(parts[0]["part"] == "main");
    CHECK(arithmetic(parts[0]) == 5);
    CHECK(parts[1]["part"] == "position");
    CHECK(arithmetic(parts[1]) == 4);
}

}  // namespace drawcost
