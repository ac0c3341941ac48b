#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "base/files/find_files.h"
#include "tests/assets/fixtures.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

using namespace test;
using nlohmann::json;

json output_of(std::vector<std::string> words, int exit_code = 0) {
    words.insert(words.end(), {"--format", "json"});
    const RunResult result = run(words);
    INFO(result.err);
    REQUIRE(result.exit_code == exit_code);
    return json::parse(result.out);
}

/// Gives the folder one tier, so that these tests do not depend on the built-in ones.
void add_project(const TempFolder& folder) {
    folder.write("drawcost.toml", "[tiers.mid]\ndevices = [\"honor-v20\"]\n");
}

/// Copies the folder of a case into a project, and gives the path there of `name`.
std::string case_in(const TempFolder& folder, const std::string& name) {
    add_project(folder);
    const std::string cases = source_path("tests/cases/");
    for (const FoundFile& file :
         find_files({cases + name.substr(0, name.find('/'))}, [](const std::string&) { return true; }))
        folder.write(file.path.substr(cases.size()), read_file(file.path));
    return folder.path(name);
}

std::string textured(const std::string& image) {
    return R"("materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"source": 0}], "images": [{"uri": ")" +
           image + "\"}]";
}

}  // namespace

TEST_CASE("each asset case gives what its EXPECT.md says") {
    const auto [name, expected] = GENERATE(table<std::string, std::string>({
        {"degenerate/junk.gltf",
         R"({"triangles_drawn": 4, "degenerate_triangles": 2, "vertices": 6, "duplicate_vertices": 1})"},
        {"instances/gpu-instanced.gltf",
         R"({"triangles_stored": 2, "triangles_drawn": 20, "draws": 1, "bounds/min/0": 0, "bounds/max/0": 49})"},
        {"instances/three-nodes.gltf", R"({"triangles_stored": 2, "triangles_drawn": 6, "draws": 3})"},
        {"obj-vertex-count/sheet.obj",
         R"({"vertices": 16, "triangles_drawn": 18, "primitives/0/layout": "POSITION f32x3"})"},
        {"quantized/quad.gltf",
         R"({"triangles_drawn": 2, "vertices": 4, "bounds/min/0": 0, "bounds/min/1": 0, "bounds/max/0": 4,
            "bounds/max/1": 2, "bounds/max/2": 0, "area": 8, "degenerate_triangles": 0, "vertex_bytes": 32})"},
        {"webp-texture/quad.gltf", R"({"texture_totals/textures": 1, "textures/0/use": "color", "textures/0/width": 16,
            "textures/0/height": 16, "textures/0/gpu_bytes": 1024, "textures/0/gpu_bytes_with_mips": 1364})"},
        {"ktx2-astc/red.ktx2", R"({"format": "astc-6x6", "width": 64, "height": 64, "levels": 7, "gpu_bytes": 2768})"},
    }));
    const bool is_texture = name.ends_with("ktx2");
    const json entry = output_of(
        {is_texture ? "texture" : "mesh", case_in(TempFolder(), name)})[is_texture ? "textures" : "meshes"][0];
    const json wanted = json::parse(expected);
    for (const auto& member : wanted.items()) {
        INFO(name << ": " << member.key());
        const json& value = entry.at(json::json_pointer("/" + member.key()));
        if (value.is_number_float())
            CHECK(value.get<double>() == Approx(member.value().get<double>()).epsilon(1e-6));
        else
            CHECK(value == member.value());
    }
}

TEST_CASE("a folder's totals count a shared texture once, and its bad files do not stop the rest") {
    const Gltf file;
    add_project(file.folder);
    file.folder.write("shared.png", png(8, 8, 4));
    file.write(textured("shared.png"), "a.gltf");
    file.write(textured("./shared.png"), "b.gltf");
    file.write(textured("gone.png"), "c.gltf");
    file.folder.write("d.glb", "");
    file.folder.write("e.fbx", "not a model");

    const json output = output_of({"mesh", file.folder.path()}, 2);
    CHECK(output["totals"]["triangles_drawn"] == 6);
    CHECK(output["totals"]["textures"]["gpu_bytes"] == 256);
    CHECK_FALSE(output["meshes"][1].contains("error"));
    CHECK_THAT(output["meshes"][2]["assumptions"].dump(), Catch::Contains("its texture 'gone.png'"));
    CHECK(output["meshes"][3]["error"] == file.folder.path("d.glb") + ": is empty");
    CHECK(output == output_of({"mesh", file.folder.path(), "--jobs", "1"}, 2));

    const RunResult text = run({"mesh", file.folder.path()});
    CHECK(std::ranges::count(text.err, '\n') == 2);
    CHECK_THAT(text.out, Catch::Contains("3 models"));
    CHECK(output_of({"texture", file.folder.path("a.gltf"), file.folder.path("b.gltf")})["textures"].size() == 1);
}

TEST_CASE("a texture is priced for each tier of the project") {
    const TempFolder folder;
    folder.write("drawcost.toml", "[tiers.small]\ndevices = [\"pixel-6\"]\ntextures = { max_size = 12 }\n");
    const std::string path = folder.write("a/b/c/wall.png", png(48, 48, 4));
    const json entry = output_of({"texture", path, "--pixels"})["textures"][0];
    CHECK(entry["gpu_bytes"] == 48 * 48 * 4);
    CHECK(entry["pixels"]["one_color"] == true);
    // 12, 6, 3 and 1 texels across are 4 + 1 + 1 + 1 blocks. A Mali-G78 core filters four samples a clock.
    const json& tier = entry["tiers"][0];
    CHECK(tier["tier"] == "small");
    CHECK(tier["gpu_bytes"] == 7 * 16);
    CHECK(tier["sample_cycles"][0] ==
          json::parse(R"({"gpu": "mali-g78", "bilinear": 0.25, "trilinear": 0.5, "anisotropic": 0.5})"));
    CHECK_THAT(run({"texture", path}).out, Catch::Contains("astc-6x6 @12 112 B"));
    CHECK(run({"texture", folder.write("cut.png", png(48, 48, 4).substr(0, 60))}).exit_code == 2);
}

TEST_CASE("a device's cost grows with what is drawn, and with what each vertex does") {
    const auto cost_of = [](const std::string& path) {
        return output_of({"mesh", path, "--device", "honor-v20"})["meshes"][0]["devices"][0];
    };
    Gltf file;
    add_project(file.folder);
    const json one = cost_of(file.write(""));
    const json two = cost_of(file.write(R"("nodes": [{"mesh": 0}, {"mesh": 0}])"));
    CHECK(one["device"] == "honor-v20");
    CHECK(one["vertices_shaded"] == 4);
    CHECK(two["vertices_shaded"] == 8);
    CHECK(one["vertex_cycles"] > 0);
    CHECK(two["vertex_cycles"].get<double>() == Approx(2 * one["vertex_cycles"].get<double>()).margin(1));
    // Its indices and positions are read, and four placed positions of 16 bytes are written.
    CHECK(one["bandwidth"]["read"] >= 12 + 48);
    CHECK(one["bandwidth"]["write"] >= 64);

    file.data(words({0, 0, 0, 0}), 5121, "VEC4", 4);
    file.data(floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}), 5126, "VEC4", 4);
    const json skinned =
        cost_of(file.write(primitive(R"("attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1)") +
                           R"(, "nodes": [{"mesh": 0, "skin": 0}], "skins": [{"joints": [0]}])"));
    CHECK(skinned["vertex_cycles"] > one["vertex_cycles"]);
}

TEST_CASE("advice promises what the optimiser's own output measures") {
    const auto entry_of = [](const std::string& name) {
        return output_of({"mesh", case_in(TempFolder(), "encodings/" + name), "--advise"})["meshes"][0];
    };
    const json advice = entry_of("plain.glb")["advice"];
    const json packed = entry_of("quantized.glb");
    REQUIRE_FALSE(advice.empty());
    CHECK(advice.back()["geometry_bytes"] == packed["geometry_bytes"]);
    // Rounding has made the two sides of the seam equal, so there are 12 x 6 vertices to weld down to.
    REQUIRE(packed["advice"].size() == 1);
    CHECK(packed["advice"][0]["vertices"] == 72);
    CHECK_THAT(run({"mesh", case_in(TempFolder(), "encodings/plain.glb"), "--advise"}).out,
               Catch::Contains("quantize"));
}

}  // namespace drawcost
