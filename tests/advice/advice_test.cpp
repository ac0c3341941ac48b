// Each promise is checked by making the fix in the files themselves, and running the command again.

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "tests/frames/scenes.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

using Catch::Contains;
using nlohmann::json;

constexpr std::uint32_t gl_rgba8 = 0x8058;
constexpr std::uint32_t gl_astc_6x6 = 0x93B4;

constexpr const char* glow_shader = R"(#version 320 es
    precision highp float;
    layout(binding = 0) uniform highp sampler2D image;
    layout(location = 0) in highp vec2 uv;
    layout(location = 0) out vec4 color;
    void main() {
        vec4 light = texture(image, uv);
        for (int i = 0; i < 4 + 12 * QUALITY; ++i) light = light * light.yzwx + light.wxyz;
        color = light;
    })";

constexpr const char* tint_vertex = R"(#version 320 es
    layout(location = 0) in vec4 position;
    layout(location = 0) out highp vec4 tint;
    layout(location = 1) out highp vec4 shine;
    void main() { gl_Position = position; tint = position * 0.5; shine = position * position; })";

constexpr const char* tint_fragment = R"(#version 320 es
    precision mediump float;
    layout(location = 0) in highp vec4 tint;
    layout(location = 1) in highp vec4 shine;
    layout(location = 0) out vec4 color;
    void main() { color = tint + shine; })";

constexpr const char* textured = R"(
    [pass.forward]
    scene = "sheet.gltf"
    fragment = "sample.frag"
    textures.image = "wall.ktx"
)";

constexpr const char* glowing = R"(
    [pass.forward]
    scene = "sheet.gltf"
    fragment = "glow.frag"
)";

constexpr const char* terrain_frame = R"(
    [pass.forward]
    scene = "sheet.gltf"
    fragment = "terrain.frag"
    textures.image = "wall.ktx"
)";

/// `body` starts on line 8.
std::string terrain_shader(const std::string& body) {
    return R"(#version 320 es
        precision mediump float;
        layout(binding = 0) uniform sampler2D image;
        layout(location = 0) in highp vec2 uv;
        layout(location = 0) out vec4 color;
        vec4 layer(highp vec2 at) { return texture(image, at) + texture(image, at.yx) + texture(image, -at); }
        void main() { color = vec4(0);
    )" + body +
           "}";
}

/// One to a line.
std::string terrain_layers(int count, const std::string& sample) {
    std::string lines;
    for (int i = 1; i <= count; ++i) lines += fmt::format("color += {}uv + 0.01 * {}.0);\n", sample, i);
    return lines;
}

constexpr const char* bare = "scene = 'model.gltf'\n";

/// A project whose tier "game" draws the square of test::sheet at 256x256.
class Project : public test::FrameFolder {
public:
    explicit Project(const std::string& frame) {
        write("drawcost.toml",
              "[tiers.game]\ndevices = ['honor-v20']\ndefines = { QUALITY = 1 }\n"
              "[tiers.cheap]\ndevices = ['honor-v20']\ndefines = { QUALITY = 0 }\n");
        write("a.frame.toml",
              "resolution = '256x256'\n" + frame +
                  "\n[camera.square]\nposition = [0, 0, 10]\ntarget = [0, 0, 0]\nheight = 2\nfar = 20\n");
        write("glow.frag", glow_shader);
        write_texture(256, gl_astc_6x6, true);
    }

    /// A KTX 1 file of black texels.
    void write_texture(std::uint32_t side, std::uint32_t format, bool mips) const {
        const bool raw = format == gl_rgba8;
        const std::uint32_t levels = mips ? static_cast<std::uint32_t>(std::log2(side)) + 1 : 1;
        std::string file = "\xABKTX 11\xBB\r\n\x1A\n";
        const auto add = [&](std::uint32_t word) { file.append(reinterpret_cast<const char*>(&word), 4); };
        for (const std::uint32_t word : {0x04030201U, raw ? 0x1401U : 0, 1U, raw ? 0x1908U : 0, format, 0x1908U, side,
                                         side, 0U, 0U, 1U, levels, 0U})
            add(word);
        for (std::uint32_t level = 0; level < levels; ++level) {
            const std::uint32_t across = raw ? side >> level : ((side >> level) + 5) / 6;
            const std::uint32_t bytes = across * across * (raw ? 4 : 16);
            add(bytes);
            file.append(bytes, '\0');
        }
        write("wall.ktx", file);
    }

    void edit(const std::string& file, const std::string& from, const std::string& to) const {
        std::string text = test::read_file(path(file));
        REQUIRE_THAT(text, Contains(from));
        for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
            text.replace(at, from.size(), to);
        write(file, text);
    }

    [[nodiscard]] std::string print(std::vector<std::string> words) const {
        words.insert(words.begin(), {"frame", path("a.frame.toml"), "--tier", "game"});
        const test::RunResult result = test::run(words);
        INFO(result.err);
        REQUIRE(result.exit_code == 0);
        return result.out;
    }

    [[nodiscard]] json frame(std::vector<std::string> words = {}) const {
        words.insert(words.end(), {"--format", "json"});
        return json::parse(print(words)).at("frames").at(0);
    }
};

double bytes_of(const json& frame) {
    return frame.at("verdict").at("bandwidth_used").get<double>() * frame.at("budget_bytes").get<double>();
}

/// Null when there is none.
json find_fix(const json& frame, const std::string& kind, const std::string& words = {}) {
    for (const json& fix : frame.at("advice").at("fixes"))
        if (fix.at("kind") == kind && fix.at("action").get<std::string>().find(words) != std::string::npos) return fix;
    return {};
}

void check_saving(const json& promised, const json& before, const json& after) {
    const double clocks = before.at("clocks").get<double>() - after.at("clocks").get<double>();
    CHECK(clocks == Approx(promised.at("clocks").get<double>()).epsilon(0.1).margin(1));
    CHECK(bytes_of(before) - bytes_of(after) == Approx(promised.at("bytes").get<double>()).epsilon(0.1).margin(1));
}

template <class Change>
json check_promise(const Project& project, const std::string& kind, const std::string& words, const Change& change) {
    const json before = project.frame({"--advise"});
    json fix = find_fix(before, kind, words);
    INFO(before.at("advice").at("fixes"));
    REQUIRE(!fix.is_null());
    change();
    const json after = project.frame({"--advise"});
    check_saving(fix.at("saving"), before, after);
    CHECK(find_fix(after, kind, fix.at("action")).is_null());
    return fix;
}

test::TestMesh shuffled(test::TestMesh mesh) {
    std::mt19937 random(Catch::rngSeed());
    std::ranges::shuffle(mesh.triangles, random);
    return mesh;
}

test::TestMesh optimized(test::TestMesh mesh) {
    std::uint32_t* indices = mesh.triangles.front().data();
    const std::size_t count = mesh.triangles.size() * 3;
    meshopt_optimizeVertexCache(indices, indices, count, mesh.positions.size());
    mesh.positions.resize(meshopt_optimizeVertexFetch(mesh.positions.data(), indices, count, mesh.positions.data(),
                                                      mesh.positions.size(), sizeof(glm::vec3)));
    return mesh;
}

test::TestMesh simplified(test::TestMesh mesh, double share) {
    std::uint32_t* indices = mesh.triangles.front().data();
    const std::size_t count = mesh.triangles.size() * 3;
    mesh.triangles.resize(
        meshopt_simplify(indices, indices, count, &mesh.positions.front().x, mesh.positions.size(), sizeof(glm::vec3),
                         static_cast<std::size_t>(static_cast<double>(count) * share), 0.01F, 0, nullptr) /
        3);
    return mesh;
}

/// Rewrites the model of one mesh with 16-bit positions, coordinates and indices.
void quantize(const Project& project, const test::TestMesh& mesh) {
    std::array<std::vector<std::uint16_t>, 3> views;
    const auto fixed = [](float value, float range) { return static_cast<std::uint16_t>(std::lround(value * range)); };
    for (const glm::vec3& point : mesh.positions) {
        views[0].insert(views[0].end(), {fixed(point.x, 32767), fixed(point.y, 32767), fixed(point.z, 32767), 0});
        views[1].insert(views[1].end(), {fixed((point.x + 1) / 2, 65535), fixed((point.y + 1) / 2, 65535)});
    }
    for (const Triangle& triangle : mesh.triangles) views[2].insert(views[2].end(), triangle.begin(), triangle.end());
    json model = json::parse(test::read_file(project.path("model.gltf")));
    std::string data;
    for (std::size_t i = 0; i < views.size(); ++i) {
        model["bufferViews"][i].update({{"byteOffset", data.size()}, {"byteLength", views.at(i).size() * 2}});
        model["accessors"][i].update({{"componentType", i == 0 ? 5122 : 5123}, {"normalized", i < 2}});
        data.append(reinterpret_cast<const char*>(views.at(i).data()), views.at(i).size() * 2);
    }
    model["bufferViews"][0]["byteStride"] = 8;
    model["buffers"][0]["byteLength"] = data.size();
    model["extensionsUsed"] = {"KHR_mesh_quantization"};
    project.write("model.gltf.bin", data);
    project.write("model.gltf", model.dump());
}

}  // namespace

TEST_CASE("a fix to the frame file saves what was promised") {
    struct Case {
        std::string kind, words, frame, from, to;
    };
    const std::string forward = textured;
    const std::string post = "color = 'hdr'\n[pass.post]\nfragment = 'builtin:copy'\n[attachment.hdr]\n";
    const Case each = GENERATE_COPY(values<Case>({
        {"load-op", "'screen'", forward + "load = { screen = 'load' }", "'load'", "'clear'"},
        {"store-op", "Discard", forward + "store = { depth = 'store' }", "'store'", "'discard'"},
        {"store-op", "Resolve", forward + "store = { screen = 'store' }\n[attachment.screen]\nsamples = 4", "'store'",
         "'resolve'"},
        {"msaa", "off",
         forward + post + "samples = 4\n[pass.resolve]\nbefore = 'post'\ncolor = 'flat'\n[attachment.flat]",
         "samples = 4", "samples = 1"},
        {"render-scale", "179x179", forward + "mips = false", "256x256", "179x179"},
        {"merge-passes", "'post'", forward + post, "[pass.post]", "[pass.post]\nmerge = true"},
        {"attachment-format", "'hdr'", forward + post + "format = 'rgba16f'", "rgba16f", "rg11b10f"},
        {"bilinear", "",
         "[pass.forward]\nscene = 'sheet.gltf'\nscale = 0.7\nfragment = 'sample.frag'\ntextures.image = "
         "'wall.ktx'\nfilter = 'trilinear'",
         "trilinear", "bilinear"},
        {"anisotropy", "to 1x",
         "cameras = ['low']\n" + forward + "anisotropy = 8\n[camera.low]\nposition = [0, -1, 0.15]\ntarget = [0, 0, 0]",
         "anisotropy = 8", "anisotropy = 1"},
        {"variant", "QUALITY=0", glowing, "[pass.forward]", "[pass.forward]\ndefines = { QUALITY = 0 }"},
    }));
    INFO(each.kind);
    const Project project(each.frame);
    check_promise(project, each.kind, each.words, [&] { project.edit("a.frame.toml", each.from, each.to); });
}

TEST_CASE("a fix to a shader saves what was promised") {
    SECTION("mediump") {
        const Project project(glowing);
        const json fix = check_promise(project, "mediump", "glow.frag", [&] {
            project.edit("glow.frag", "highp float", "mediump float");
            project.edit("glow.frag", "highp sampler2D", "mediump sampler2D");
        });
        CHECK(fix.at("lossless") == false);
        CHECK_THAT(fix.at("caution").get<std::string>(), Contains("check the look"));
    }
    SECTION("varyings") {
        const Project project("[pass.forward]\nscene = 'model.gltf'\nvertex = 'tint.vert'\nfragment = 'tint.frag'");
        project.write_scene("model.gltf", {test::sheet(30)});
        project.write("tint.vert", tint_vertex);
        project.write("tint.frag", tint_fragment);
        check_promise(project, "mediump-varyings", "tint, shine", [&] {
            project.edit("tint.vert", "highp", "mediump");
            project.edit("tint.frag", "highp", "mediump");
        });
    }
}

TEST_CASE("fewer samples save what was promised") {
    struct Case {
        std::string before, after, words;
    };
    const std::string loop = "for (int i = -16; i <= 16; STEP) color += texture(image, uv + 0.01 * float(i));";
    const auto stepping = [&](const char* step) { return std::string(loop).replace(loop.find("STEP"), 4, step); };
    const Case each = GENERATE_REF(values<Case>({
        {stepping("++i"), stepping("i += 2"), "double the step of the loop on line 8 of terrain.frag"},
        {terrain_layers(33, "texture(image, "), terrain_layers(17, "texture(image, "),
         "on lines 25 to 40 of terrain.frag"},
        {terrain_layers(11, "layer("), terrain_layers(6, "layer("), "on lines 14 to 18 of terrain.frag"},
    }));
    const Project project(terrain_frame);
    project.write("terrain.frag", terrain_shader(each.before));
    const json fix = check_promise(project, "fewer-samples", "which takes 33 a pixel",
                                   [&] { project.write("terrain.frag", terrain_shader(each.after)); });
    CHECK_THAT(fix.at("action").get<std::string>(), Contains(each.words));
}

TEST_CASE("fewer samples are not offered for a few, or for a loop that a longer step would not end") {
    const Project project(terrain_frame);
    project.write("terrain.frag",
                  terrain_shader(GENERATE(
                      terrain_layers(5, "texture(image, "),
                      std::string("for (int i = 0; i != 33; ++i) color += texture(image, uv + 0.01 * float(i));"))));
    CHECK(find_fix(project.frame({"--advise"}), "fewer-samples").is_null());
}

TEST_CASE("the short list mends the cause, and lowers the resolution only where that is not enough") {
    const Project project(terrain_frame);
    project.write("terrain.frag", terrain_shader(terrain_layers(33, "texture(image, ")));
    project.edit("a.frame.toml", "256x256", "1024x1024");
    // The V20's top clock gives 12 M clocks a frame.
    const double high = project.frame().at("range").at("clocks").at("high").get<double>() / 12e6;
    const auto steps = [&](double share) {
        return project.frame({"--advise", "--clock-share", fmt::format("{}", high * share)})
            .at("advice")
            .at("short_list")
            .at("steps");
    };
    const json one = steps(0.62);
    REQUIRE(one.size() == 1);
    CHECK_THAT(one[0].get<std::string>(), Catch::StartsWith("Take fewer samples in terrain.frag"));
    const json two = steps(0.45);
    REQUIRE(two.size() == 2);
    CHECK_THAT(two.dump(), Contains("Take fewer samples") && Contains("Render at 85%"));
}

TEST_CASE("the short list names each kind of fix once") {
    const Project project(std::string(textured) +
                          "[pass.again]\nkind = 'post'\nfragment = 'sample.frag'\ntextures.image = 'floor.ktx'");
    project.write_texture(200, gl_rgba8, false);
    project.write("floor.ktx", test::read_file(project.path("wall.ktx")));
    // Each takes 160 kB, and under 19 kB once it is compressed.
    project.edit("drawcost.toml", "[tiers.cheap]", "budgets.frame_texture_mb = 0.1\n[tiers.cheap]");
    const json advice = project.frame({"--advise"}).at("advice");
    CHECK(advice.at("short_list").at("fixes").size() == 2);
    CHECK(advice.at("short_list").at("texture_memory_used") == Approx(2 * 34 * 34 * 16 / 1e5));
    REQUIRE(advice.at("short_list").at("steps").size() == 1);
    CHECK_THAT(advice.at("short_list").at("steps")[0].get<std::string>(),
               Contains("wall.ktx") && Contains("floor.ktx"));
    CHECK_THAT(advice.at("summary").get<std::string>(), Contains("1 fix makes it fit"));
}

TEST_CASE("a fix to a texture saves what was promised") {
    const Project project(textured);
    const auto memory = [](const json& fix) { return fix.at("saving").at("memory_bytes").get<int>(); };
    SECTION("compressing") {
        project.write_texture(256, gl_rgba8, false);
        const json fix = check_promise(project, "compress-texture", "astc-6x6",
                                       [&] { project.write_texture(256, gl_astc_6x6, false); });
        CHECK(memory(fix) == 256 * 256 * 4 - 43 * 43 * 16);
    }
    SECTION("adding mips") {
        project.write_texture(1024, gl_astc_6x6, false);
        CHECK(memory(check_promise(project, "add-mips", "wall.ktx",
                                   [&] { project.write_texture(1024, gl_astc_6x6, true); })) < 0);
    }
    SECTION("dropping mips") {
        project.edit("a.frame.toml", "256x256", "200x200");
        project.write_texture(1024, gl_astc_6x6, true);
        const json fix =
            check_promise(project, "drop-mips", "256x256", [&] { project.write_texture(256, gl_astc_6x6, true); });
        CHECK(memory(fix) == (171 * 171 + 86 * 86) * 16);
    }
    SECTION("but not a mip that another view samples") {
        project.write_texture(1024, gl_astc_6x6, true);
        project.edit("a.frame.toml", "[camera.square]",
                     "[camera.near]\nposition = [1, 1, 10]\ntarget = [1, 1, 0]\nheight = 0.2\n[camera.square]");
        CHECK(find_fix(project.frame({"--advise"}), "drop-mips").is_null());
    }
}

TEST_CASE("fixes that are tried on a sample of a huge mesh save what was promised") {
    const Project project("[pass.forward]\nscene = 'model.gltf'\ninstances = 4\nscale = 0.4\ngrid = [2, 2, 1]\n");
    const test::TestMesh mesh = optimized(test::ball(400));
    project.write_scene("model.gltf", {mesh});
    const json before = project.frame({"--advise"});
    CHECK_THAT(before.at("advice").at("summary"), Contains("tried on a sample"));

    SECTION("a level of detail, which leaves less than half of triangles that are too small to see") {
        const json fix = find_fix(before, "lod", "in place of 320,000");
        REQUIRE(!fix.is_null());
        std::string words = fix.at("action");
        std::erase(words, ',');
        const double kept = std::stod(words.substr(words.find("LOD of ") + 7)) / 320'000;
        CHECK(kept < 0.45);
        project.write_scene("model.gltf", {optimized(simplified(mesh, kept))});
        check_saving(fix.at("saving"), before, project.frame());
    }
    SECTION("a lower resolution, in bytes") {
        const json fix = find_fix(before, "render-scale", "128x128");
        REQUIRE(!fix.is_null());
        project.edit("a.frame.toml", "256x256", "128x128");
        CHECK(bytes_of(before) - bytes_of(project.frame()) ==
              Approx(fix.at("saving").at("bytes").get<double>()).epsilon(0.1));
    }
    SECTION("and --exact takes no sample") {
        CHECK_THAT(project.frame({"--advise", "--exact"}).at("advice").at("summary"), !Contains("sample"));
    }
}

TEST_CASE("a device gets the same advice beside other devices as alone") {
    const Project project(glowing);
    project.write_scene("sheet.gltf", {test::sheet(40)});
    const auto frames_on = [&](std::vector<std::string> devices) {
        devices.insert(devices.end(), {"--advise", "--format", "json"});
        return json::parse(project.print(devices)).at("frames");
    };
    const json together = frames_on({"--device", "honor-v20", "--device", "redmi-note-13", "--device", "iphone-16"});
    REQUIRE(together.size() == 3);
    for (const json& frame : together) {
        CHECK(!frame.at("advice").at("fixes").empty());
        CHECK(frame == frames_on({"--device", frame.at("device")}).at(0));
    }
}

TEST_CASE("a fix to a model saves what was promised") {
    const Project project(bare);
    const std::string material = R"({"name":"part 0"})";
    SECTION("reordering") {
        // On ten cores, the tiler is slower than the vertices in any order.
        project.edit("drawcost.toml", "honor-v20", "redmi-note-9");
        const test::TestMesh mesh = shuffled(test::sheet(40));
        project.write_scene("model.gltf", {mesh});
        check_promise(project, "reorder", "", [&] { project.write_scene("model.gltf", {optimized(mesh)}); });
    }
    SECTION("a level of detail") {
        project.write_scene("model.gltf", {optimized(test::ball(80))});
        check_promise(project, "lod", "in place of 12,800",
                      [&] { project.write_scene("model.gltf", {optimized(simplified(test::ball(80), 0.5))}); });
    }
    SECTION("a level of detail of triangles that share no vertices") {
        const test::TestMesh ball = test::ball(80);
        test::TestMesh apart;
        for (const Triangle& triangle : ball.triangles) {
            const auto first = static_cast<std::uint32_t>(apart.positions.size());
            for (const std::uint32_t corner : triangle) apart.positions.push_back(ball.positions[corner]);
            apart.triangles.push_back({first, first + 1, first + 2});
        }
        project.write_scene("model.gltf", {apart});
        check_promise(project, "lod", "in place of 12,800",
                      [&] { project.write_scene("model.gltf", {optimized(simplified(ball, 0.5))}); });
    }
    SECTION("quantising") {
        project.write_scene("model.gltf", {test::sheet(32)});
        check_promise(project, "quantize", "", [&] { quantize(project, test::sheet(32)); });
    }
    SECTION("blending") {
        project.write_scene("model.gltf", {test::sheet(1, 1), test::sheet(1)});
        project.edit("model.gltf", material, R"({"name":"part 0","alphaMode":"BLEND"})");
        CHECK(check_promise(project, "opaque", "part 0", [&] {
                  project.edit("model.gltf", "BLEND", "OPAQUE");
              }).at("lossless") == true);
    }
    SECTION("but not blending that shows") {
        project.write_scene("model.gltf", {test::sheet(1, 1), test::sheet(1)});
        project.edit("model.gltf", material,
                     R"({"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorFactor":[1,1,1,0.5]}})");
        CHECK(find_fix(project.frame({"--advise"}), "opaque").is_null());
    }
    SECTION("two sides") {
        project.write_scene("model.gltf", {test::ball(20)});
        project.edit("model.gltf", material, R"({"name":"part 0","doubleSided":true})");
        check_promise(project, "single-sided", "part 0", [&] { project.edit("model.gltf", "true", "false"); });
    }
    SECTION("sorting") {
        project.write_scene("model.gltf", {test::sheet(1), test::sheet(1, 1), test::sheet(1, 2)});
        project.edit("a.frame.toml", bare, std::string(bare) + "[pass.forward]\norder = 'as_stored'\n");
        check_promise(project, "sort-opaque", "forward", [&] { project.edit("a.frame.toml", "as_stored", "sorted"); });
    }
}

TEST_CASE("the short list makes a frame fit, with lossless fixes first") {
    const Project project(std::string(textured) + "store = { depth = 'store' }");
    project.write_texture(256, gl_rgba8, false);
    const json roomy = project.frame({"--advise"});
    const auto saved = [&](const char* kind) { return find_fix(roomy, kind).at("saving").at("bytes").get<double>(); };
    const auto within = [&](double bytes) {
        return std::vector<std::string>{"--advise", "--bandwidth", fmt::format("{}", bytes * 60 / 1e9)};
    };
    const auto kinds = [](const json& frame) {
        std::string list;
        for (const json& fix : frame.at("advice").at("short_list").at("fixes"))
            list += frame.at("advice").at("fixes").at(fix.get<std::size_t>()).at("kind").get<std::string>() + ' ';
        return list;
    };

    SECTION("a frame that fits has headroom") {
        CHECK(roomy.at("advice").at("outcome") == "fits");
        CHECK(roomy.at("advice").at("short_list").is_null());
        CHECK(roomy.at("advice").at("headroom").at("clocks").get<double>() ==
              Approx(9.6e6 - roomy.at("range").at("clocks").at("high").get<double>()));
    }
    SECTION("one that fits only by its estimate has none, and needs no fix") {
        const json frame = project.frame({"--advise", "--fps", "240", "--clock-share",
                                          fmt::format("{}", roomy.at("clocks").get<double>() * 1.1 / 3e6)});
        CHECK(frame.at("verdict").at("fits") == false);
        CHECK(frame.at("verdict").at("likely_fits") == true);
        CHECK(frame.at("advice").at("outcome") == "likely_fits");
        CHECK(frame.at("advice").at("headroom").is_null());
        CHECK(frame.at("advice").at("short_list").is_null());
    }
    SECTION("a lossless fix is enough") {
        const json frame = project.frame(within(bytes_of(roomy) - saved("store-op") / 2));
        CHECK(kinds(frame) == "store-op ");
        CHECK_THAT(project.print(within(bytes_of(roomy) - saved("store-op") / 2)),
                   Contains("1 lossless fix makes it fit") && Contains("1. Discard 'depth'"));
    }
    SECTION("it takes two, which are priced together") {
        const auto words = within(bytes_of(roomy) - saved("compress-texture") - saved("store-op") / 2);
        const json before = project.frame(words);
        CHECK(kinds(before) == "store-op compress-texture ");
        project.edit("a.frame.toml", "'store'", "'discard'");
        project.write_texture(256, gl_astc_6x6, false);
        const json after = project.frame(words);
        CHECK(after.at("verdict").at("fits") == true);
        check_saving(before.at("advice").at("short_list").at("saving"), before, after);
    }
    SECTION("nothing is enough") {
        const json advice = project.frame(within(20'000)).at("advice");
        CHECK(advice.at("outcome") == "cannot_fit");
        CHECK(advice.at("short_list").is_null());
        CHECK(advice.at("combined").at("fits") == false);
    }
}

TEST_CASE("many small fixes of a kind are priced as one, the same for any --jobs") {
    const Project project(bare);
    project.write_scene("model.gltf", std::vector(20, test::ball(8)));
    project.edit("model.gltf", R"({"name":"part )", R"({"doubleSided":true,"name":"part )");
    // The first hides the others, and so has most of the work.
    const json frame = project.frame({"--advise", "--jobs", "1"});
    CHECK(find_fix(frame, "single-sided", "and 18 more like it").at("steps").size() == 19);
    CHECK(frame == project.frame({"--advise", "--jobs", "3"}));
}

}  // namespace drawcost
