// The textures and material libraries that models name.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/assets/fixtures.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

using namespace test;
using Catch::Contains;

constexpr const char* triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";

struct Prop : TempFolder {
    std::string model = write("Assets/Art/prop.obj", std::string("mtllib prop.mtl\n") + triangle);

    Prop() { write("drawcost.toml", "[tiers.low]\ndevices = 'honor-v20'\n"); }
    void name_texture(const std::string& reference) const {
        write("Assets/Art/prop.mtl", "newmtl m\nmap_Kd " + reference + "\n");
    }
    [[nodiscard]] Scene read() const { return read_scene(model, FileSource()); }
    [[nodiscard]] RunResult check() const { return run({"check", model, "--no-cache"}); }
};

std::string as_utf16(std::string_view text) {
    std::string wide = "\xFF\xFE";
    for (const char letter : text) wide += {letter, '\0'};
    return wide;
}

}  // namespace

TEST_CASE_METHOD(Prop, "a stale texture path is a finding, and the mesh is checked") {
    const std::string reference =
        GENERATE(as<std::string>(), "W:/art/prop.psd", R"(\\server\art\prop.psd)", "../../../../prop.psd", "gone.png");
    name_texture(reference);
    const RunResult checked = check();
    CHECK(checked.exit_code == 0);
    CHECK_THAT(checked.out, Contains("missing-texture") && Contains(reference));
    const RunResult mesh = run({"mesh", model, "--format", "json"});
    CHECK(mesh.exit_code == 0);
    CHECK(nlohmann::json::parse(mesh.out)["totals"]["triangles_drawn"] == 1);
    CHECK_THAT(mesh.out, Contains("missing-texture"));
    CHECK(run({"frame", write("a.frame.toml", "scene = 'Assets/Art/prop.obj'\n")}).exit_code != 2);
    CHECK(run({"texture", model}).exit_code == 2);

    REQUIRE(run({"check", path(), "--no-cache", "--update-baseline"}).exit_code == 0);
    CHECK_THAT(check().out, !Contains("[missing-texture]"));
}

TEST_CASE_METHOD(Prop, "a texture outside the project is a finding, unless its name is found inside") {
    const TempFolder elsewhere;
    name_texture(elsewhere.write("prop.png", png(8, 8, 3)));
    CHECK(check().exit_code == 0);
    CHECK_THAT(check().out, Contains("missing-texture") && Contains("outside the project"));
    write("Assets/Art/prop.png", png(8, 8, 3));
    CHECK_THAT(check().out, !Contains("missing-texture"));
}

TEST_CASE_METHOD(Prop, "a path that the engine never follows is no finding") {
    const auto remap = [](const std::string& name) {
        return "ModelImporter:\n  externalObjects:\n  - first:\n      type: UnityEngine:Material\n      name: " + name +
               "\n    second: {fileID: 2100000, guid: 0a, type: 2}\n  materials:\n    materialImportMode: 1\n";
    };
    const std::string legacy = "ModelImporter:\n  materials:\n    importMaterials: 1\n    materialName: 1\n";
    const auto external = [](const std::string& name) {
        return "[params]\n_subresources={\n\"materials\": {\n\"" + name +
               "\": {\n\"use_external/enabled\": true,\n}\n}\n}\n";
    };
    const auto [suffix, settings, missing] = GENERATE_COPY(table<std::string, std::string, std::size_t>({
        {".meta", "ModelImporter:\n  materials:\n    materialImportMode: 0\n", 0},
        {".meta", "ModelImporter:\r\n  materials:\r\n    importMaterials: 0\r\n  meshes:\r\n", 0},
        {".meta", "ModelImporter:\n  externalObjects: {}\n  materials:\n    materialImportMode: 2\n", 1},
        {".meta", remap("m"), 0},
        {".meta", remap("other"), 1},
        {".meta", legacy + "    materialSearch: 1\n", 0},
        {".meta", legacy + "    materialSearch: 0\n", 1},
        {".meta", legacy + "    materialLocation: 1\n", 1},
        {".import", external("m"), 0},
        {".import", external("other"), 1},
    }));
    INFO(settings);
    name_texture("W:/art/prop.psd");
    write("Assets/Materials/m.mat", "");
    write("Assets/Art/prop.obj" + suffix, settings);
    CHECK(read().missing_links.size() == missing);
}

TEST_CASE_METHOD(Prop, "Unity finds a texture in any Textures folder above the model") {
    name_texture("W:/art/prop.png");
    model = write("Assets/Art/Deep/prop.obj", std::string("mtllib ../prop.mtl\n") + triangle);
    write("Assets/Textures/prop.png", png(8, 8, 3));
    CHECK(read().images.empty());
    write("Assets/Art/Deep/prop.obj.meta", "ModelImporter:\n");
    CHECK(read().images.size() == 1);
}

TEST_CASE_METHOD(Prop, "a damaged texture file does not block the model that names it") {
    name_texture("prop.png");
    write("Assets/Art/prop.png", GENERATE("not an image", "version https://git-lfs.github.com/spec/v1\n"));
    CHECK(check().exit_code == 0);
    const Scene scene = read();
    CHECK(scene.missing_links.empty());
    CHECK(std::ranges::count(scene.assumptions, true, &Assumption::is_omission) == 1);
}

TEST_CASE_METHOD(Prop, "a link in the wrong letter case is read, with a finding") {
    name_texture("PROP.png");
    write("Assets/Art/prop.png", png(8, 8, 3));
    const Scene scene = read();
    CHECK(scene.images.size() == 1);
    REQUIRE(scene.miscased_links.size() == 1);
    CHECK(scene.miscased_links[0].reference == "PROP.png");
    CHECK_THAT(check().out, Contains("wrong-letter-case"));
}

TEST_CASE_METHOD(Prop, "a material library reads the same in every form") {
    const std::string library =
        GENERATE("newmtl m\nmap_Kd old brick.png \n", "newmtl m \r\n\tmap_Kd\told brick.png\r\n",
                 "newmtl m\rmap_Kd old brick.png", "\xEF\xBB\xBFnewmtl m\nmap_kd \"old brick.png\"\n",
                 "newmtl m\nmap_Kd -s 2 2 -clamp on -o 0.5 old brick.png\n",
                 "newmtl m\nmap_Kd -bm 1 .\\old brick.png # Red\nnewmtl unused\nmap_Kd gone.png\n");
    INFO(library);
    write("Assets/Art/prop.mtl", library);
    write("Assets/Art/old brick.png", png(8, 4, 3));
    const Scene scene = read();
    REQUIRE(scene.images.size() == 1);
    CHECK(scene.images[0].info.layout.width == 8);
    CHECK(scene.materials.at(0).find(TextureRole::base_color));
    CHECK(scene.missing_links.empty());
}

TEST_CASE_METHOD(Prop, "an OBJ reads the same in every form") {
    const std::string text =
        GENERATE("\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv 0 1 0\r\nmtllib a b.mtl \r\nusemtl m \r\nf 1 2 3\r\n",
                 "mtllib other.mtl a b.mtl\n  v 0 0 0\n  v 2 0 0 # Far\n\tv 0 1 0\n  usemtl m\n  f 1 2 3 # One\n",
                 "mtllib C:\\old\\a b.mtl\rv 0 0 0\rv 2 0 0\rv 0 1 0\rusemtl m\rf 1 2 3");
    INFO(text);
    write("Assets/Art/prop.obj", text);
    write("Assets/Art/other.mtl", "newmtl other\n");
    write("Assets/Art/a b.mtl", "newmtl m\nmap_Kd a.png\n");
    write("Assets/Art/a.png", png(8, 4, 3));
    const Scene scene = read();
    CHECK(measure_mesh(scene, {}).area == 1);
    CHECK(scene.images.size() == 1);
}

TEST_CASE_METHOD(Prop, "what a material library or an OBJ lacks is named") {
    CHECK_THAT(read().missing_links.at(0).message, Contains("material library 'prop.mtl': no such file"));
    write("Assets/Art/prop.mtl", "");
    CHECK(read().missing_links.at(0).message == "its material 'm' is not in the library 'prop.mtl'");
    write("Assets/Art/prop.mtl", as_utf16("newmtl m\n"));
    CHECK_THAT(read().missing_links.at(0).message, Contains("UTF-16"));
    write("Assets/Art/prop.obj", as_utf16(triangle));
    CHECK_THROWS_WITH(read(), Contains("UTF-16"));
}

}  // namespace drawcost
