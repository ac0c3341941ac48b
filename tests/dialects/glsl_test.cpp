#include <catch2/catch.hpp>
#include <set>

#include "tests/dialects/shaders.h"
#include "tests/support/files.h"

namespace drawcost::test {
namespace {

const std::string es_300 = "#version 300 es\nprecision mediump float;\n";
const std::string old_body = "varying vec4 a; void main() { gl_FragColor = a * a; }";
const std::string new_body = "in vec4 a; out vec4 o; void main() { o = a * a; }";
const std::string vulkan_body =
    "layout(location = 0) in vec4 a; layout(location = 0) out vec4 o; void main() { o = a * a; }";

std::string bytes_of(const SpirvWords& words) {
    return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

}  // namespace

TEST_CASE("every version and style of GLSL keeps its precision") {
    struct Row {
        std::string text;
        const char* width;
        Api api;
        const char* assumed;
    };
    const std::string low = "precision mediump float;\n";
    const std::vector<Row> rows{
        {low + old_body, "16", Api::gles, ""},
        {old_body, "32", Api::gles, "default-precision"},
        {"#ifdef GL_ES\n" + low + "#endif\n" + old_body, "16", Api::gles, ""},
        {low + new_body, "16", Api::gles, "glsl-version"},
        {low + "float two = 2;" + old_body, "16", Api::gles, "glsl-version"},
        {es_300 + new_body, "16", Api::gles, ""},
        {es_300 + "layout(location = 3) uniform vec4 u;" + new_body, "16", Api::gles, ""},
        {"#version 310 es\n" + low + vulkan_body, "16", Api::vulkan, ""},
        {"#version 110\n" + old_body, "32", Api::gles, ""},
        {"#version 120\n" + low + "float sample;" + old_body, "16", Api::gles, ""},
        {"#version 330 core\n" + low + "uniform vec4 loose;" + new_body, "16", Api::gles, ""},
        {"#version 450\n" + vulkan_body, "32", Api::vulkan, ""},
        {"#version 460\n" + low + "layout(push_constant) uniform P { int n; };" + new_body, "16", Api::vulkan, ""},
        {"#version 130\n" + low + "void main() { vec4 a = gl_Color; gl_FragColor = a * a; }", "32", Api::gles,
         "precision-ignored"},
    };
    for (const auto& [text, width, api, assumed] : rows) {
        INFO(text);
        const ShaderModule module = compile("a.frag", text);
        CHECK(widths_of(module, SpvOpFMul) == width);
        CHECK(module.api == api);
        CHECK(assumed_by(module) == assumed);
    }
}

TEST_CASE("a shader sees its own version's macros, and the options'") {
    const std::string text = "#if __VERSION__ != SEEN || defined(VULKAN) != IN_VULKAN\n#error\n#endif\n" + vulkan_body;
    CHECK(error_of("a.frag", "#version 450\n" + text, {.defines = {"SEEN=450", "IN_VULKAN=1"}}) == "no error");
    CHECK(error_of("a.frag", text, {.defines = {"SEEN=440", "IN_VULKAN=0"}, .glsl_version = 440, .api = Api::gles}) ==
          "no error");
    CHECK(error_of("a.frag", es_300 + text, {.defines = {"SEEN=300", "IN_VULKAN=0"}, .glsl_version = 460}) ==
          "no error");
    CHECK(compile("a.frag", "precision lowp float;" + old_body, {.api = Api::vulkan}).api == Api::vulkan);
}

TEST_CASE("locations, bindings and sets reach the SPIR-V of an ES 3.10 shader") {
    const ShaderModule module = compile("a.frag", R"(#version 310 es
        precision mediump float;
        layout(set = 1, binding = 2) uniform sampler2D pic[2];
        layout(binding = 3, std140) uniform Look { vec4 tint; };
        layout(std140, binding = 4) uniform Fog { vec4 color; } fog;
        flat layout(location = 5) in vec2 st; layout(location = 6) out vec4 px;
        void main() { px = texture(pic[1], st) * tint + fog.color; })");
    std::map<std::uint32_t, std::string> names;
    std::set<std::string> placed;
    for (const SpirvInstruction& in : instructions_of(module.spirv)) {
        if (in.op() == SpvOpName) names[in[1]] = in.string_at(2);
        if (in.op() == SpvOpDecorate && in[2] >= SpvDecorationLocation && in[2] <= SpvDecorationDescriptorSet)
            placed.insert(names[in[1]] + '=' + std::to_string(in[3]));
    }
    CHECK(placed == std::set<std::string>{"=0", "=3", "fog=0", "fog=4", "pic=1", "pic=2", "px=6", "st=5"});
}

TEST_CASE("old names and functions survive being compiled as a later version") {
    const ShaderModule module = compile("a.frag", R"(precision mediump float;
        uniform sampler2D texture; varying vec2 sample;
        float round(float x) { return floor(x + 0.5); }
        void main() { gl_FragColor = texture2D(texture, sample) * round(float(int(sample.x) % 2)); })");
    CHECK(variables_of(module, SpvStorageClassUniformConstant) == "texture");
    CHECK(variables_of(module, SpvStorageClassInput) == "sample");
    CHECK(widths_of(module, SpvOpImageSampleImplicitLod) == "16");

    CHECK(widths_of(compile("a.vert", "void main() { gl_Position = ftransform(); }"), SpvOpMatrixTimesVector) == "32");
    CHECK(widths_of(compile("a.frag",
                            "#version 150\nuniform sampler2DShadow s; in vec3 p; out vec4 o;"
                            "void main() { o = shadow2D(s, p).rrra; }"),
                    SpvOpImageSampleDrefImplicitLod) == "32");
}

TEST_CASE("what a shader reads from the tile becomes a marked input") {
    const auto inputs = [](const std::string& text) {
        return variables_of(compile("a.frag", text), SpvStorageClassInput);
    };
    CHECK(inputs("#extension GL_EXT_shader_framebuffer_fetch : require\n"
                 "void main() { gl_FragColor = gl_LastFragData[0] * 0.5; }") == "drawcost_color_buffer_data");
    CHECK(inputs(es_300 + "layout(noncoherent, location = 0) inout highp uvec4 o; void main() { o += 1u; }") ==
          "drawcost_color_buffer_o");
    CHECK(inputs(es_300 + "out vec4 o; void main() { o = gl_LastFragColorARM * gl_LastFragDepthARM; }") ==
          "drawcost_color_buffer_color drawcost_color_buffer_depth");

    const ShaderModule storage = compile("a.frag", es_300 + R"(#extension GL_EXT_shader_pixel_local_storage : require
        __pixel_localEXT Tile {
            layout(rgba8) mediump vec4 albedo; layout(rg16f) vec2 unused; layout(r11f_g11f_b10f) vec3 light;
        } tile;
        void main() { tile.light += tile.albedo.rgb; })");
    CHECK(variables_of(storage, SpvStorageClassInput) ==
          "drawcost_color_buffer_tile_albedo drawcost_color_buffer_tile_light");
    CHECK(variables_of(storage, SpvStorageClassOutput) == "tile_light");
    CHECK(inputs(es_300 + "__pixel_local_outEXT T { layout(rgba8) vec4 a; }; void main() { a = vec4(1.0); }").empty());
}

TEST_CASE("external samplers and multiview are read, and said to be guesses") {
    const ShaderModule video = compile("a.frag",
                                       "#extension GL_OES_EGL_image_external : require\nprecision lowp float;"
                                       "uniform samplerExternalOES s; varying vec2 p;"
                                       "void main() { gl_FragColor = texture2D(s, p); }");
    CHECK(widths_of(video, SpvOpImageSampleImplicitLod) == "16");
    CHECK(assumed_by(video) == "external-sampler");
    const ShaderModule stereo = compile("a.vert",
                                        "#version 300 es\n#extension GL_OVR_multiview2 : require\n"
                                        "layout(num_views = 2) in; uniform mat4 m[2]; in vec4 p;"
                                        "void main() { gl_Position = m[gl_ViewID_OVR] * p; }");
    CHECK(widths_of(stereo, SpvOpMatrixTimesVector) == "32");
    CHECK(assumed_by(stereo) == "multiview");
}

TEST_CASE("the stage comes from the option, the extension, the code or the name") {
    const std::string plain = "#version 450\nvoid main() {}";
    struct Row {
        const char* path;
        std::string text;
        Stage stage;
    };
    for (const auto& [path, text, stage] : std::vector<Row>{
             {"A.VERT", plain, Stage::vertex},
             {"a.comp.glsl", plain, Stage::compute},
             {"sky_vs.glsl", plain, Stage::vertex},
             {"SkyVertex.glsl", plain, Stage::vertex},
             {"per_vertex.glsl", old_body, Stage::fragment},
             {"a.txt", "void main() { gl_Position = vec4(1.0); }", Stage::vertex},
             {"a.glsl", "#version 450\nlayout(local_size_x = 8) in; void main() {}", Stage::compute},
             {"a.glsl",
              "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }",
              Stage::geometry},
             {"a.glsl", "#version 450\nlayout(vertices = 3) out; void main() { gl_TessLevelOuter[0] = 1; }",
              Stage::tess_control},
             {"a.glsl", "#version 450\nlayout(quads) in; void main() { gl_Position.xyz = gl_TessCoord; }",
              Stage::tess_evaluation},
         }) {
        INFO(path << ": " << text);
        CHECK(compile(path, text).stage == stage);
    }
    CHECK(compile("a.frag", plain, {.stage = Stage::vertex}).stage == Stage::vertex);
    CHECK(assumed_by(compile("a.glsl", plain)) == "stage");
    CHECK_THAT(error_of("a.rchit", plain), Catch::StartsWith("a.rchit: ray-tracing shaders are not priced"));
    CHECK_THAT(error_of("a.glsl", "void main() { SetMeshOutputsEXT(3, 1); }"), Catch::Contains("mesh shaders are not"));
}

TEST_CASE("lines are the user's own, through includes, macros and #line") {
    const ShaderFile file =
        read_text("a.frag",
                  es_300 +
                      "#include <m.h>\n#line 500\nin vec4 a; out vec4 o;\nvoid main() {\n"
                      "  o = twice(a);\n  o = SQUARE(o);\n}",
                  {.include_folders = {"lib"}},
                  {{"lib/m.h", "#define SQUARE(x) \\\n x * x\nvec4 twice(vec4 v) { return v + v; }"}});
    CHECK(joined(places_of(file.modules.at(0), SpvOpFMul)) == "a.frag:8");
    CHECK(joined(places_of(file.modules.at(0), SpvOpFAdd)) == "lib/m.h:3");
    CHECK(joined(file.included) == "lib/m.h");
}

TEST_CASE("an error names the user's file, line and text") {
    struct Row {
        const char* path;
        std::string text;
        const char* error;
    };
    for (const auto& [path, text, error] : std::vector<Row>{
             {"a.frag", es_300 + "out vec4 o;\nvoid main() {\n\to = tint;\n}",
              "a.frag:5: 'tint': undeclared identifier, in `o = tint;`"},
             {"a.frag", "#version 450\n#include \"bad.h\"\nvoid main() {}",
              "bad.h:2: for a.frag: 'y': undeclared identifier, in `float x = y;`"},
             {"a.glsl", "void mainImage(out vec4 c, vec2 p) {\n c = vec4(iTme);\n}",
              "a.glsl:2: 'iTme': undeclared identifier, in `c = vec4(iTme);`"},
             {"a.frag", "void main() {\n float x = 1;\n gl_FragColor = z;\n}",
              "a.frag:3: 'z': undeclared identifier, in `gl_FragColor = z;`"},
             {"a.frag", "\nvoid main() {\n gl_FragColor = vec4(1.0);",
              "a.frag:2: this '{' is never closed, in `void main() {`"},
             {"a.frag", "void main() {\n f(1.0;\n}", "a.frag:2: this '(' is never closed, in `f(1.0;`"},
             {"a.frag", "#version 300 es\nuniform vec4 tint;\n", "a.frag: has no main()"},
             {"a.frag", " \r\n", "a.frag: is empty"},
             {"a.glsl", "Dear team, here are the shaders",
              "a.glsl: is not a shader, or is cut off: it has no entry point"},
             {"a.frag", std::string("\xFF\xFEv\0o\0i\0d\0", 10),
              "a.frag: is neither SPIR-V nor UTF-8 text; if it is UTF-16, save it as UTF-8"},
         }) {
        CHECK(error_of(path, text, {}, {{"bad.h", "\nfloat x = y;"}}) == error);
    }
    CHECK_THAT(error_of("a.frag", "#version 451\n" + vulkan_body), Catch::StartsWith("a.frag:1: no such version"));
    CHECK_THAT(error_of("a.frag", "void\xC2\xA0main() {}"), Catch::StartsWith("a.frag:1: only ASCII"));
    CHECK_THAT(error_of("a.frag", "void f(); void main() { f(); }"),
               Catch::Contains("No function definition (body) found: f"));
    CHECK_THAT(error_of("a.frag", old_body, {.dialect = "shadertoi"}), Catch::Contains("did you mean 'shadertoy'"));
}

TEST_CASE("an include that names a folder is refused at its line") {
    const TempFolder folder;
    static_cast<void>(folder.write("parts/a.h", ""));
    const std::string path = folder.write("a.frag", "\n#include \"parts\"\n" + old_body);
    CHECK_THROWS_WITH(read_shader(path), Catch::StartsWith(path + ":2: ") && Catch::Contains("is a folder"));
}

TEST_CASE("a file with no entry point is there to be included") {
    for (const char* path : {"noise.glsl", "noise.frag", "noise.hlsl", "noise.gdshaderinc"}) {
        INFO(path);
        CHECK(read_text(path, "float noise(float x) { return x; } // for main()").include_only);
    }
    CHECK(read_text("constants.glsl", "#define PI 3.14").include_only);
    CHECK_THAT(error_of("noise.glsl", "float noise(float x) { return"), Catch::Contains("never closed"));
    CHECK(is_shader_path("Sky.Frag"));
    CHECK_FALSE(is_shader_path("Sky.cpp"));
    CHECK_FALSE(is_shader_path("Makefile"));
}

TEST_CASE("a tensor becomes an image, and untyped pointers are refused by name") {
    SpirvWords words = compile("a.frag", es_300 + new_body).spirv;
    add_instruction(words, 4163, SpirvWords{90, 91, 92});
    add_instruction(words, 4164, SpirvWords{91, 93, 94, 95});
    const ShaderModule module = compile("a.spv", bytes_of(words));
    CHECK(widths_of(module, SpvOpImageRead) == "32");
    CHECK(assumed_by(module) == "tensor");
    add_instruction(words, 4417, SpirvWords{96, 0});
    CHECK_THAT(error_of("a.spv", bytes_of(words)), Catch::Contains("SPV_KHR_untyped_pointers"));
}

TEST_CASE("SPIR-V gives a module for each entry point, in either byte order, and is refused when cut") {
    const SpirvWords one = compile("a.frag", es_300 + new_body).spirv;
    SpirvWords three(one.begin(), one.begin() + spirv_header_words);
    for (const SpirvInstruction& instruction : instructions_of(one)) {
        instruction.copy_to(three);
        if (instruction.op() != SpvOpEntryPoint) continue;
        add_instruction(three, SpvOpEntryPoint, SpirvWords{SpvExecutionModelVertex, instruction[2]}, "place");
        add_instruction(three, SpvOpEntryPoint, SpirvWords{SpvExecutionModelMeshEXT, instruction[2]}, "build");
    }
    const ShaderFile file = read_text("a.bin", bytes_of(three));
    REQUIRE(file.modules.size() == 2);
    CHECK(file.modules[1].stage == Stage::vertex);
    CHECK(file.modules[1].entry_point == "place");
    CHECK(assumed_by(file.modules[1]) == "stage-not-priced");
    CHECK(compile("a.spv", bytes_of(three), {.entry_point = "place"}).stage == Stage::vertex);
    CHECK(error_of("a.spv", bytes_of(three), {.stage = Stage::compute}) == "a.spv: has no compute stage");

    SpirvWords swapped = one;
    for (std::uint32_t& word : swapped) word = __builtin_bswap32(word);
    CHECK(compile("a.spv", bytes_of(swapped)).spirv == one);
    for (std::size_t size = 0; size < 4 * one.size(); ++size)
        REQUIRE(error_of("a.spv", bytes_of(one).substr(0, size)) != "no error");
}

}  // namespace drawcost::test
