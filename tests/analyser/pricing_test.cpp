// Counts on the toy GPU, each worked out from the source.
#include <catch2/catch.hpp>

#include "tests/analyser/shaders.h"

namespace drawcost::test {
namespace {

using Catch::Contains;

PartCost main_of(const std::string& body, const PricingOptions& options = {}) {
    return toy_cost(fragment(body), options).parts.at(0);
}

double samples_with(const std::string& body, double count) {
    return main_of(body, {.assumed = {{"count", count}}}).longest.texture_samples;
}

}  // namespace

TEST_CASE("arithmetic is selected as a driver would") {
    const auto [why, body, fma, other] = GENERATE(table<const char*, const char*, int, int>({
        {"a multiply fuses into its add", "result = a * b + c;", 1, 0},
        {"an add absorbs only one multiply", "result = a * b + c * c;", 2, 0},
        {"two products chain onto an addend", "result = a * b + c * c + p.x;", 2, 0},
        {"precise work does not fuse", "precise float x = a * b + c; result = x;", 2, 0},
        {"uniform arithmetic is hoisted", "result = a * (u * sin(v));", 1, 0},
        {"uniform terms of a sum gather", "result = a + u + v;", 1, 0},
        {"0 and 1 fold", "color = mat4(table[0], table[1], table[2], table[3]) * vec4(a, b, 0, 1);", 8, 0},
        {"a repeated expression is computed once", "color.x = sqrt(a + b); color.y = sqrt(b + a);", 1, 1},
        {"dead code is free", "float x = exp2(a); result = b;", 0, 0},
        {"negation, abs and saturation are modifiers", "result = clamp(-abs(a) * b, 0.0, 1.0);", 1, 0},
        {"a modifier on its own is an instruction", "result = abs(a);", 1, 0},
        {"a vector divides by one reciprocal", "color = p / a;", 4, 1},
        {"a small whole power is multiplied out", "result = pow(a, 5.0);", 3, 0},
        {"sin and cos share their angle", "color.x = sin(a); color.y = cos(a);", 0, 3},
        {"a select makes its own comparison", "result = a < b ? c : u;", 0, 1},
        {"16-bit lanes go in pairs", "tint = h * g;", 2, 0},
        {"three lanes take two instructions", "tint.xyz = h.xyz * g.xyz;", 2, 0},
        {"scalars do not pair", "tint.x = h.x * g.x; tint.y = h.y * g.y;", 2, 0},
        {"a dot product does not pair", "tint.x = dot(h, g);", 4, 0},
        {"one highp operand makes it 32-bit", "color = h * p;", 4, 0},
        {"a constant loop is unrolled", "result = a; for (int i = 0; i < 5; ++i) result = result * b + c;", 5, 0},
        {"a longer one counts its body, step and test",
         "result = a; for (int i = 0; i < 99; ++i) result = result * b + c;", 1, 2},
        {"unrolling makes an index constant",
         "float m[8]; for (int i = 0; i < 8; ++i) m[i] = a * float(i); result = m[7];", 1, 0},
        {"a dynamic lane is three selects", "result = p[n];", 0, 3},
        {"division by a power of two is a shift", "result = uintBitsToFloat(uint(n) / 8u);", 0, 1},
    }));
    INFO(why);
    const PathCost total = main_of(body).total;
    CHECK(total.pipes[float_math].value == fma);
    CHECK(total.pipes[other_math].value == other);
}

TEST_CASE("messages are counted by what stays live") {
    const auto [why, body, varying, texture, memory] = GENERATE(table<const char*, const char*, int, int, int>({
        {"only read components are interpolated", "result = p.x + p.w;", 2, 0, 0},
        {"16-bit components go in pairs", "tint = h * 2.0;", 2, 0, 0},
        {"a coordinate is interpolated in 32 bits", "color = texture(picture, h.xy);", 2, 1, 0},
        {"equal samples merge", "color = texture(picture, p.xy) + texture(picture, p.xy).wzyx;", 2, 1, 0},
        {"a sample times zero is dead", "color = q + 0.0 * texture(picture, p.xy);", 4, 0, 0},
        {"a fixed index is a plain uniform", "color = table[3];", 0, 0, 0},
        {"a uniform index is hoisted", "color = table[count];", 0, 0, 0},
        {"a varying index is a load", "color = table[n];", 1, 0, 1},
        {"a constant table is never stored", "result = float[](1., 2., 3., 5., 8., 13.)[n];", 1, 0, 1},
        {"an array indexed at run time is on the stack", "vec4 m[5] = vec4[](p, p, p, p, p); color = m[n];", 5, 0, 6},
    }));
    INFO(why);
    const UnitCycles cycles = main_of(body).total.cycles;
    CHECK(cycles[Unit::varying].value == varying);
    CHECK(cycles[Unit::texture].value == texture);
    CHECK(cycles[Unit::load_store].value == memory);
}

TEST_CASE("a thread takes one side of a branch, and a divergent warp both") {
    const auto [condition, divergent] = GENERATE(table<std::string, bool>({{"u > 0.0", false}, {"a > 0.0", true}}));
    const PartCost cost = main_of("if (" + condition +
                                  ") color = texture(picture, p.xy);\n"
                                  "else color = texture(picture, q.xy) + texture(picture, q.zw);");
    CHECK(cost.total.texture_samples == 3);
    CHECK(cost.shortest.texture_samples == 1);
    CHECK(cost.longest.texture_samples == 2);
    CHECK(cost.warp.texture_samples == (divergent ? 3 : 2));
    CHECK(cost.expected.texture_samples == (divergent ? 0.75 * 1.5 + 0.25 * 3 : 1.5));
    REQUIRE(cost.branches.size() == 1);
    CHECK(cost.branches[0].divergent == divergent);
    CHECK(cost.branches[0].where.line == 2);
}

TEST_CASE("each unit has its own longest path") {
    const PartCost cost =
        main_of("if (u > 0.0) color = texture(picture, p.xy); else color = table[n] + table[n + 9] * sin(p) * q;");
    CHECK(cost.longest.cycles[Unit::texture].value == 1);
    CHECK(cost.longest.cycles[Unit::load_store].value == 2);
}

TEST_CASE("a small branch becomes selects") {
    CHECK(main_of("result = a; if (b > 0.0) result = a * c;").total.pipes[branches].value == 0);
    CHECK(main_of("if (a < 0.5) discard; result = b;").total.pipes[branches].value == 0);
    CHECK(main_of("result = a; if (b > 0.0) result = sin(cos(sqrt(exp2(log2(a)))));").total.pipes[branches].value == 1);
}

TEST_CASE("a given uniform chooses a path but folds nothing") {
    const std::string body = "color = p; if (count > 2) color = texture(picture, p.xy);";
    CHECK(samples_with(body, 2) == 0);
    CHECK(samples_with(body, 3) == 1);
    CHECK(main_of(body, {.assumed = {{"count", 2}}}).total.texture_samples == 1);
}

TEST_CASE("trips follow from the loop's own test") {
    const auto [loop, samples] = GENERATE(table<std::string, int>({
        {"for (int i = 0; i < count; ++i)", 5},
        {"for (int i = -count; i <= count; ++i)", 11},
        {"for (int i = 1; i < 8 * count; i *= 2)", 6},
        {"for (float i = 0.0; i < float(count); i += 0.5)", 10},
        {"for (int i = 0; i < 100; ++i)", 100},
        {"for (int i = 0; i < 100; ++i) if (i >= count) break; else", 5},
        {"for (int i = 0; i < 10; ++i) if (i >= count) break; else", 5},
        {"for (int j = 0; j < count; ++j) for (int i = 0; i < 20; ++i)", 100},
        {"for (int i = 0; i < n; ++i)", 8},
    }));
    INFO(loop);
    CHECK(samples_with("color = p; " + loop + " color += texture(picture, color.xy + float(i));", 5) == samples);
}

TEST_CASE("an open loop has a formula and an assumption") {
    const ShaderCost cost =
        toy_cost(fragment("color = texture(picture, q.xy);\n"
                          "for (int i = -count; i <= count; ++i) color += texture(picture, p.xy * float(i));"));
    REQUIRE(cost.parts[0].open_loops.size() == 1);
    const OpenLoop& loop = cost.parts[0].open_loops[0];
    CHECK(loop.where.line == 3);
    REQUIRE(loop.formulas.samples.size() == 2);
    CHECK(loop.formulas.samples[0].factor == 2);
    CHECK(loop.formulas.samples[1].factor == 2);
    CHECK(loop.formulas.samples[1].variables == std::vector<std::string>{"count"});
    CHECK(loop.outside[Unit::texture].value == 1);
    CHECK(loop.per_trip[Unit::texture].value == 1);
    REQUIRE(cost.assumptions.size() == 1);
    CHECK_THAT(cost.assumptions[0].message, Contains("--assume count=N"));
}

TEST_CASE("work that a loop does not change is paid once") {
    const PartCost cost = main_of("result = 0.0; for (int i = 0; i < 50; ++i) result = result * c + a * b * a;");
    CHECK(cost.longest.pipes[float_math].value == 2 + 50);
}

TEST_CASE("a counter is uniform inside a loop, and divergent after a divergent break") {
    const PartCost cost = main_of(
        "int i = 0; color = p; for (; i < count; ++i) {\n"
        "if (i == 3) color += texture(picture, q.xy);\n"
        "if (color.x > a) break; }\n"
        "if (i == 2) color += texture(picture, q.zw);");
    std::map<int, bool> divergent;
    for (const BranchCost& branch : cost.branches) divergent[branch.where.line] = branch.divergent;
    CHECK(divergent == std::map<int, bool>{{3, false}, {4, true}, {5, true}});
}

TEST_CASE("lines add up to the total, and a call shows what it spends") {
    const ShaderModule module =
        fragment("float x = a * b;\nresult = twice(x) + twice(c);\ncolor = texture(picture, p.xy);",
                 "float twice(float x) { return sqrt(x) * 2.0; }");
    const PartCost cost = toy_cost(module, {.lines = true}).parts.at(0);
    UnitCycles sum;
    std::map<int, LineCost> lines;
    for (const LineCost& line : cost.lines) {
        for (const Unit unit : all_units) sum[unit] += line.own[unit];
        lines[line.where.line] = line;
    }
    CHECK(sum.units == cost.total.cycles.units);
    CHECK(lines[1].own[Unit::arithmetic].value == 3);  // Two roots, and the product that does not fuse.
    CHECK(lines[2].own[Unit::arithmetic].value == 1);
    CHECK(lines[3].called[Unit::arithmetic].value == 3);
    CHECK(lines[4].own[Unit::texture].value == 1);
}

TEST_CASE("registers follow the values that must be live together") {
    const auto live_vectors = [](int count) {
        const std::string size = std::to_string(count);
        return main_of("vec4 m[" + size + "]; for (int i = 0; i < " + size +
                       "; ++i) m[i] = p * float(i + 2);"
                       "for (int j = 0; j < count; ++j) for (int i = 0; i < " +
                       size +
                       "; ++i) m[i] = sqrt(m[i]);"
                       "color = vec4(0); for (int i = 0; i < " +
                       size + "; ++i) color += m[i];");
    };
    CHECK(live_vectors(4).registers == 4 * 4 + 1);
    CHECK(live_vectors(4).occupancy == 1);
    CHECK(live_vectors(10).occupancy == 0.5);
    CHECK(live_vectors(10).spilled == Bytes{0});
    CHECK(live_vectors(16).spilled == Bytes{4});
    CHECK(live_vectors(16).total.cycles[Unit::load_store].value == 2);
}

TEST_CASE("a vertex shader splits into position and varying parts") {
    const ShaderModule vertex = compile("test.vert", R"(#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 lit;
layout(location = 1) out vec2 st;
void main() {
    vec4 moved = position * position;
    gl_Position = moved;
    lit = normal * moved.w;
    st = uv;
    for (int i = 0; i < gl_VertexIndex; ++i) st = sqrt(st);
})");
    const ShaderCost alone = toy_cost(vertex);
    CHECK(alone.find(Part::position)->longest.cycles[Unit::arithmetic].value == 4);
    CHECK(alone.find(Part::position)->total.cycles[Unit::load_store].value == 1);
    CHECK(alone.find(Part::varying)->total.pipes[float_math].value == 1 + 3);
    CHECK(alone.find(Part::varying)->total.cycles[Unit::load_store].value == 3 + 2);
    for (const InterfaceUse& input : alone.traits.inputs) CHECK(input.feeds_position == (input.name == "position"));

    const ShaderCost reads_one = toy_cost(compile("test.frag", R"(#version 450
layout(location = 0) in vec3 lit;
layout(location = 1) in vec2 st;
layout(location = 0) out float color;
void main() { color = lit.y; })"));
    const ShaderCost linked = toy_cost(vertex, {.next_stage = &reads_one.traits});
    CHECK(linked.find(Part::varying)->longest.cycles[Unit::arithmetic].value == 2);
    CHECK(linked.find(Part::varying)->total.cycles[Unit::load_store].value == 2 + 1);
    CHECK(linked.assumptions.empty());

    const ShaderTraits reads_none;
    CHECK(toy_cost(vertex, {.next_stage = &reads_none}).find(Part::varying) == nullptr);
}

TEST_CASE("traits say what a frame needs to know") {
    const auto traits = [](const std::string& body, const std::string& declarations = "") {
        return toy_cost(fragment(body, declarations)).traits;
    };
    const ShaderTraits cutout = traits("color = p;\nif (a < 0.5) discard;");
    CHECK((cutout.discards && cutout.late_depth_update() && !cutout.late_depth_test()));
    CHECK(cutout.discard_at.line == 3);
    CHECK_FALSE(traits("const bool cutout = false; if (cutout && a < 0.5) discard;").discards);
    CHECK(traits("gl_FragDepth = a;").late_depth_test());

    const std::string image = "layout(binding = 2, r32f) uniform image2D target;";
    CHECK(traits("imageStore(target, ivec2(n), p);", image).late_depth_test());
    CHECK_FALSE(
        traits("imageStore(target, ivec2(n), p);", image + "layout(early_fragment_tests) in;").late_depth_test());
    CHECK(traits("color = subpassLoad(before);",
                 "layout(input_attachment_index = 0, binding = 2) uniform subpassInput before;")
              .reads_color_buffer);

    CHECK(traits("color = texture(picture, p.xy * u + v);").textures.at(0).source == CoordinateSource::varying);
    CHECK(traits("color = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);").textures.at(0).source ==
          CoordinateSource::screen);
    CHECK(traits("color = texture(picture, texture(picture, p.xy).xy);").textures.at(1).source ==
          CoordinateSource::dependent);
    CHECK(main_of("tint = h * g; color.xy = p.xy * a;").share_16_bit == 0.5);
}

TEST_CASE("memory is read again only where it may have changed") {
    const auto accesses = [](const std::string& body) {
        const ShaderCost cost = toy_cost(compile("test.comp", R"(#version 450
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 0) buffer Data { float data[]; };
shared float tile[100];
void main() { uint i = gl_LocalInvocationID.x, j = gl_LocalInvocationID.y; )" +
                                                                  body + "}"));
        CHECK(cost.traits.workgroup_size == std::array{8, 4, 1});
        CHECK(cost.traits.shared_memory == Bytes{400});
        return cost.parts.at(0).total.cycles[Unit::load_store].value;
    };
    CHECK(accesses("tile[i] = 1.0; data[i] = tile[i];") == 2);
    CHECK(accesses("tile[i] = 1.0; barrier(); data[i] = tile[i];") == 3);
    CHECK(accesses("tile[i] = 1.0; tile[j] = 2.0; data[i] = tile[i];") == 4);
    CHECK(accesses("tile[i] = 1.0; tile[i + 9] = 2.0; data[i] = tile[i];") == 3);
    CHECK(accesses("tile[0] = data[i] + data[i + 1] + data[i + 2] + data[i + 3];") == 2);
}

TEST_CASE("specialisation constants fold") {
    ShaderModule module =
        fragment("color = p; for (int i = 0; i < taps * 2; ++i) color += texture(picture, q.xy + float(i));",
                 "layout(constant_id = 7) const int taps = 1;");
    CHECK(toy_cost(module).parts[0].total.texture_samples == 2);
    module.specialization[7] = 3;
    CHECK(toy_cost(module).parts[0].total.texture_samples == 6);
}

}  // namespace drawcost::test
