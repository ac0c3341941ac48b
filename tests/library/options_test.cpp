// What the command takes as options, and what a project sets by path.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "library/include/drawcost/drawcost.h"
#include "tests/support/game.h"

namespace drawcost {
namespace {

using Catch::Contains;
using test::Game;

/// Two triangles of four vertices, each with a position and texture coordinates.
constexpr const char* square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";

/// A 64x64 TGA file of one opaque grey.
std::string grey_image() {
    std::string file(18, '\0');
    file[2] = 2;
    file[12] = file[14] = 64;
    file[16] = 24;
    return file + std::string(std::size_t{64} * 64 * 3, '\x80');
}

nlohmann::json json_of(test::Strings words) {
    words.insert(words.end(), {"--format", "json"});
    return nlohmann::json::parse(test::run(words).out);
}

}  // namespace

TEST_CASE_METHOD(Game, "the command and the library give each file the settings of its path") {
    configure(
        "[[overrides]]\npaths = 'props/'\ntextures = { max_size = 16, use = 'data' }\nmeshes.packing = 'compact'");
    for (const std::string folder : {"hero/", "props/"}) {
        write(folder + "a.tga", grey_image());
        write(folder + "a.obj", square);
    }
    const auto textures = json_of({"texture", path()}).at("textures");
    CHECK(textures.at(0).at("tiers").at(0).at("width") == 64);
    CHECK(textures.at(1).at("tiers").at(0).at("width") == 16);
    CHECK(textures.at(1).at("use") == "data");

    // A position takes 12 bytes, and coordinates take 8, or 4 as halves.
    const Estimator estimator({.config_file = path("drawcost.toml")});
    CHECK(estimator.mesh(path("hero/a.obj")).vertex_bytes == 4ULL * 20);
    CHECK(estimator.mesh(path("props/a.obj")).vertex_bytes == 4ULL * 16);
    CHECK(estimator.mesh(path("props/a.obj"), {.packing = "full"}).vertex_bytes == 4ULL * 20);
    CHECK(json_of({"mesh", path("props")}).at("meshes").at(0).at("vertex_bytes") == 4 * 16);

    const std::vector<MeshFixEstimate> advice = estimator.mesh(path("hero/a.obj"), {.advise = true}).advice;
    REQUIRE_FALSE(advice.empty());
    CHECK(advice.front().fixes == test::Strings{"quantize"});
    CHECK(advice.front().geometry_bytes < 4 * 20 + 6 * 2);
}

TEST_CASE_METHOD(Game, "the library decodes a texture, and prices its samples") {
    const Estimator estimator({.config_file = path("drawcost.toml")});
    const TextureEstimate texture = estimator.texture({"a.tga", grey_image()}, {.tier = "phone", .pixels = true});
    CHECK((texture.pixels->one_color && texture.pixels->grey && texture.pixels->alpha == "opaque"));
    // Mali-G76 filters two bilinear samples a clock, and a trilinear one is two of those.
    CHECK(texture.sampling.at(0).bilinear == 0.5);
    CHECK(texture.sampling.at(0).trilinear == 1);
}

TEST_CASE_METHOD(Game, "the library takes a prelude and specialisation constants") {
    const std::string shader = write("a.frag", test::blur(""));
    const std::string prelude = write("engine.glsl", "layout(constant_id = 3) const int TAPS = 2;\n");
    ShaderRequest request{.gpus = {"mali-g76"}, .api = "vulkan", .prelude = prelude};
    CHECK(Estimator().shader(shader, request).at(0).longest.texture_samples == 2);
    request.specialization = {{3, 5}};
    CHECK(Estimator().shader(shader, request).at(0).longest.texture_samples == 5);
}

TEST_CASE_METHOD(Game, "the library takes a frame's budget and the device's clock, and draws its pictures") {
    FrameRequest request{.devices = {"honor-v20"},
                         .width = 64,
                         .height = 32,
                         .fps = 50,
                         .orbit = 2,
                         .clock_share = 0.5,
                         .bandwidth_gb_per_s = 1,
                         .pictures = true};
    const Estimator estimator({.clock_mhz = 500});
    const FrameEstimate frame = estimator.frame(write("a.obj", square), request).at(0);
    CHECK(frame.budget_clocks == 0.5 * 500e6 / 50);
    CHECK(frame.budget_bytes == 1'000'000'000 / 50);
    CHECK(frame.pictures.at(0).rgba.size() == 64ULL * 32 * 4);
    request.orbit = 0;
    CHECK_THROWS_WITH(estimator.frame(path("a.obj"), request), Contains("orbit must be from 1"));
    CHECK_THROWS_WITH(Estimator({.cores = 0}), Contains("cores must be from 1 to 4096"));
}

}  // namespace drawcost
