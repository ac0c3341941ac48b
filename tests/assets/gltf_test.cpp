#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>
#include <random>

#include "estimator/import/model/convert/glb_writer.h"
#include "tests/assets/fixtures.h"

namespace drawcost {
namespace {

using namespace test;
using Corners = std::array<float, 6>;
using Counts = std::vector<std::uint64_t>;

std::string fault_of(const Gltf& file, const std::string& members) {
    try {
        (void)file.read(members);
    } catch (const InputError& error) {
        return error.reason();
    }
    return "no error";
}

}  // namespace

TEST_CASE("each primitive mode gives its triangles") {
    const auto [mode, triangles] =
        GENERATE(table<int, std::uint64_t>({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 1}, {5, 2}, {6, 2}}));
    const MeshFigures figures =
        Gltf().measure(primitive(R"("attributes": {"POSITION": 0}, "mode": )" + std::to_string(mode)));
    CHECK(figures.triangles_drawn == triangles);
    CHECK(figures.draws == 1);
    CHECK(figures.vertices_shaded == Counts{4});
    CHECK(figures.index_bytes == Bytes{0});
}

TEST_CASE("strips and fans keep their winding") {
    const auto triangles_of = [](const char* mode) {
        const Scene scene = Gltf().read(primitive(std::string(R"("attributes": {"POSITION": 0}, "mode": )") + mode));
        std::vector<Triangle> triangles(2);
        scene.meshes[0].primitives[0].read_triangles(0, triangles);
        return triangles;
    };
    CHECK(triangles_of("5") == std::vector<Triangle>{{0, 1, 2}, {1, 3, 2}});
    CHECK(triangles_of("6") == std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}});
}

TEST_CASE("interleaved attributes are one stream, and those in sequence are two") {
    Gltf file;
    file.view(floats({0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 1, 0, 3, 0, 0, 0, 1}), R"("byteStride": 24)");
    file.view(floats({0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1}), R"("byteStride": 12)");
    for (const char* place : {R"(2, "byteOffset": 0)", R"(2, "byteOffset": 12)", "3", R"(3, "byteOffset": 36)"})
        file.accessor(std::string(R"("componentType": 5126, "type": "VEC3", "count": 3, "bufferView": )") + place);
    const MeshFigures mixed = file.measure(primitive(R"("attributes": {"NORMAL": 3, "POSITION": 2})"));
    const MeshFigures apart = file.measure(primitive(R"("attributes": {"NORMAL": 5, "POSITION": 4})"));
    CHECK(mixed.primitives[0].layout == "POSITION f32x3, NORMAL f32x3");
    CHECK(mixed.primitives[0].position_stream_size == Bytes{24});
    CHECK(apart.primitives[0].layout == "POSITION f32x3 | NORMAL f32x3");
    CHECK(apart.primitives[0].position_stream_size == Bytes{12});
    for (const MeshFigures& figures : {mixed, apart}) {
        CHECK(figures.vertex_bytes == Bytes{72});
        CHECK(figures.primitives[0].position_size == Bytes{12});
        CHECK(figures.area == 3);
    }
}

TEST_CASE("shared vertices and indices are uploaded once") {
    Gltf file;
    file.accessor(R"("bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3)");
    file.accessor(R"("bufferView": 1, "byteOffset": 6, "componentType": 5123, "type": "SCALAR", "count": 3)");
    const MeshFigures figures = file.measure(R"("meshes": [{"primitives": [
        {"attributes": {"POSITION": 0}, "indices": 1}, {"attributes": {"POSITION": 0}, "indices": 3},
        {"attributes": {"POSITION": 2}}]}])");
    CHECK(figures.triangles_stored == 4);
    CHECK(figures.vertices == 4);
    CHECK(figures.vertex_bytes == Bytes{48});
    CHECK(figures.index_bytes == Bytes{12});
    CHECK(figures.primitives[1].vertices_used == 3);
    CHECK(figures.primitives[1].index_range == 4);
}

TEST_CASE("a sparse accessor changes its base, or zeros") {
    Gltf file;
    file.view(shorts({1, 2}));
    file.view(floats({5, 0, 0, 5, 7, 0}));
    const std::string sparse = R"("componentType": 5126, "type": "VEC3", "count": 4, "sparse": {"count": 2,
        "indices": {"bufferView": 2, "componentType": 5123}, "values": {"bufferView": 3}})";
    file.accessor(R"("bufferView": 0, )" + sparse);
    file.accessor(sparse);
    CHECK(file.measure(primitive(R"("attributes": {"POSITION": 2}, "indices": 1)")).area == 17.5 + 2.5);
    const MeshFigures zeros = file.measure(primitive(R"("attributes": {"POSITION": 3}, "indices": 1)"));
    CHECK(corners(zeros.bounds) == Corners{0, 0, 0, 5, 7, 0});
    CHECK(zeros.degenerate_triangles == 1);
    CHECK(zeros.vertex_bytes == Bytes{48});
}

TEST_CASE("joints place a skinned mesh, and its node does not") {
    Gltf file;
    file.data(bytes_of<std::uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 2, 0, 0}), 5121, "VEC4", 4);
    file.data(floats({1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}), 5126, "VEC4", 4);
    const MeshFigures figures =
        file.measure(primitive(R"("attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1)") + R"(,
        "nodes": [{"mesh": 0, "skin": 0, "translation": [100, 0, 0]}, {"translation": [0, 0, 2], "children": [2]},
                  {"translation": [0, 4, 0]}, {}],
        "skins": [{"joints": [1, 2, 3]}])");
    CHECK(corners(figures.bounds) == Corners{0, 0, 2, 1, 5, 2});
    CHECK(figures.bones == 3);
    CHECK(figures.primitives[0].bones == 2);
    CHECK(figures.weights_per_vertex == 2);
    CHECK(figures.primitives[0].position_size == Bytes{12 + 4 + 16});
}

TEST_CASE("morph targets cost memory, and the node's weights come before the mesh's") {
    Gltf file;
    file.data(floats({0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4}), 5126, "VEC3", 4);
    const MeshFigures figures = file.measure(R"("nodes": [{"mesh": 0}, {"mesh": 0, "weights": [1, 0]}],
        "meshes": [{"weights": [0.5, 0], "primitives": [{"attributes": {"POSITION": 0}, "indices": 1,
                    "targets": [{"POSITION": 2}, {"POSITION": 2}]}]}])");
    CHECK(corners(figures.bounds) == Corners{0, 0, 2, 1, 1, 4});
    CHECK(figures.primitives[0].morph_targets == 2);
    CHECK(figures.primitives[0].morph_bytes == Bytes{96});
    CHECK(figures.morph_bytes == Bytes{48});
}

TEST_CASE("bounds are those of the vertices drawn, under the whole hierarchy") {
    Gltf file;
    file.data(shorts({0, 1, 3}), 5123, "SCALAR", 3);
    // An eighth of a turn puts the unused corner (1, 1) highest.
    const MeshFigures figures = file.measure(primitive(R"("attributes": {"POSITION": 0}, "indices": 2)") + R"(,
        "nodes": [{"matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 10,0,0,1], "children": [1]},
                  {"mesh": 0, "rotation": [0, 0, 0.38268343, 0.92387953]}])");
    CHECK(corners(figures.bounds) == Corners{8.586F, 0, 0, 11.414F, 1.414F, 0});
    CHECK(figures.area == Approx(2));
}

TEST_CASE("one scene is drawn, with its cameras and lights") {
    const std::string members = R"("scene": 1, "scenes": [{"name": "Menu", "nodes": [0]}, {"nodes": [0, 1, 2, 3]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "camera": 0, "translation": [0, 0, 5]},
                  {"extensions": {"KHR_lights_punctual": {"light": 0}}},
                  {"children": [4], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "range": 9}]}})";
    const Gltf file;
    const Scene scene = file.read(members);
    CHECK(scene.placements.size() == 2);
    REQUIRE(scene.cameras.size() == 1);
    CHECK(scene.cameras[0].world[3].z == 5);
    CHECK(scene.cameras[0].vertical_fov == 0.5F);
    CHECK(std::isinf(scene.cameras[0].far_plane));
    REQUIRE(scene.lights.size() == 1);
    CHECK(scene.lights[0].kind == LightKind::spot);
    CHECK(scene.lights[0].range == 9);
    CHECK(scene.assumptions.at(0).kind == "default-scene");
    CHECK(file.read(members, {.scene = "menu"}).placements.size() == 1);
    CHECK(file.read(members, {.scene = "0"}).placements.size() == 1);
    CHECK_THROWS_WITH(file.read(members, {.scene = "Meny"}), Catch::Contains("'Menu'"));
}

TEST_CASE("only the finest level of a LOD chain is drawn") {
    const auto [nodes, drawn, levels] = GENERATE(table<std::string, std::uint64_t, Counts>({
        {R"({"name": "Rock_LOD1", "mesh": 1}, {"name": "Rock_LOD0", "mesh": 0})", 2, {2, 1}},
        {R"({"name": "rock", "mesh": 0}, {"name": "rock.lod1", "mesh": 1}, {"name": "Tree", "mesh": 0})", 4, {2, 1}},
        {R"({"name": "LOD0", "children": [2, 3]}, {"name": "LOD1", "mesh": 1}, {"mesh": 0}, {"mesh": 0})", 4, {4, 1}},
        {R"({"mesh": 0, "extensions": {"MSFT_lod": {"ids": [1, 2]}}}, {"mesh": 1}, {})", 2, {2, 1, 0}},
        {R"({"name": "Rock_LOD0", "mesh": 0}, {"name": "Tree_LOD1", "mesh": 1})", 3, {}},
        {R"({"name": "Clod0", "mesh": 0}, {"name": "Clod1", "mesh": 1})", 3, {}},
    }));
    INFO(nodes);
    const MeshFigures figures = Gltf().measure(R"("meshes": [
        {"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}, {"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [)" + nodes + "]");
    CHECK(figures.triangles_stored == 3);
    CHECK(figures.triangles_drawn == drawn);
    CHECK((figures.lods.empty() ? Counts{} : figures.lods[0].triangles) == levels);
}

TEST_CASE("a material's slots keep their coordinates, transform and sampler") {
    const Gltf file;
    file.folder.write("art/a b+中.png", png(4, 2, 4));
    const Scene scene = file.read(R"("materials": [{"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
            {"offset": [0, 1], "rotation": 1.57079633, "scale": [0.5, 0.5], "texCoord": 1}}}},
        "extensions": {"KHR_materials_clearcoat": {"clearcoatNormalTexture": {"index": 1}}}}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}], "samplers": [{"minFilter": 9985, "wrapT": 33071}],
        "images": [{"uri": "art/a%20b+%E4%B8%AD.png"}, {"uri": "./art\\a b+中.png"}])");
    REQUIRE(scene.images.size() == 1);
    CHECK(scene.images[0].info.layout.width == 4);
    CHECK(scene.images[0].use == TextureUse::color);
    const Material& material = scene.materials[0];
    CHECK(material.alpha_mode == AlphaMode::mask);
    CHECK(material.alpha_cutoff == 0.25F);
    CHECK(material.double_sided);
    CHECK(material.find(TextureRole::other)->use == TextureUse::normal);
    const TextureSlot& slot = *material.find(TextureRole::base_color);
    CHECK(slot.uv_set == 1);
    CHECK(slot.sampler.minify == Filter::linear);
    CHECK(slot.sampler.mip == MipFilter::nearest);
    CHECK(slot.sampler.wrap_v == Wrap::clamp);
    // The extension's own example, which shows the lower left quarter of the image.
    CHECK(slot.transform.apply({1, 1}).x == Approx(0.5));
    CHECK(slot.transform.apply({1, 1}).y == Approx(0.5));
}

TEST_CASE("a texture's Basis image comes before its fallback, and a missing one is named with the model") {
    const Gltf file;
    file.folder.write("Plain.PNG", png(1, 1, 3));
    const Scene scene = file.read(R"("materials": [{"normalTexture": {"index": 0}, "emissiveTexture": {"index": 1},
        "occlusionTexture": {"index": 2}}],
        "textures": [{"source": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}}, {"source": 0}, {"source": 2}],
        "images": [{"uri": "plain.png"}, {"uri": "gone.ktx2"}, {"uri": "ftp://a.invalid/b.png"}])");
    REQUIRE(scene.images.size() == 1);
    CHECK(scene.images[0].info.container == "png");
    REQUIRE(scene.missing_links.size() == 2);
    CHECK(scene.missing_links[0].message == "its texture 'gone.ktx2': no such file");
    CHECK_THAT(scene.missing_links[1].message, Catch::Contains("is a URL, which is never opened"));
}

TEST_CASE("a damaged glTF gets an error that names the cause") {
    Gltf file;
    file.data(shorts({0, 1, 4}), 5123, "SCALAR", 3);
    file.accessor(R"("bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 5)");
    file.folder.write("folder/file", "");
    const auto [members, reason] = GENERATE(table<std::string, std::string>({
        {R"("extensionsRequired": ["ACME_voxels"])", "requires the glTF extension ACME_voxels"},
        {R"("asset": {"version": "3.0"})", "asset.version should be 2.0"},
        {primitive(R"("attributes": {"POSITION": 0}, "indices": 2)"), "has the index 4, and only 4 vertices"},
        {primitive(R"("attributes": {"POSITION": 3})"), "accessors[3] reaches past the end of its buffer view"},
        {primitive(R"("attributes": {"POSITION": 0, "NORMAL": 2})"), "NORMAL has 3 elements for 4 vertices"},
        {primitive(R"("attributes": {"POSITION": 9})"), "POSITION is 9, and there are only 4"},
        {primitive(R"("attributes": {"POSITION": 0}, "mode": "4")"), "meshes[0].primitives[0].mode should be a number"},
        {R"("nodes": [{"children": [1]}, {"children": [0]}])", "form a cycle"},
        {R"("nodes": [{"children": [1, 1]}, {}])", "already has a parent"},
        {R"("buffers": [{"uri": "gone.bin", "byteLength": 1}])", "gone.bin: no such file"},
        {R"("buffers": [{"uri": "folder", "byteLength": 1}])", "is a folder, not a file"},
        {R"("buffers": [{"uri": "data.bin", "byteLength": 999}])", "holds 68 of its 999 bytes"},
        {R"("buffers": [{"uri": "data:x;base64,!!!!", "byteLength": 1}])", "data URI is damaged"},
    }));
    CHECK_THAT(fault_of(file, members), Catch::Contains(reason));
}

TEST_CASE("a fault in a .gltf gives its line, and a byte-order mark is none") {
    const Gltf file;
    CHECK_THROWS_WITH(file.read("\n\n\"nodes\": [{\"mesh\": -1}]"), Catch::Contains("model.gltf:3: nodes[0].mesh"));
    CHECK_THROWS_WITH(file.read("\n\"nodes\": [}"), Catch::Contains("model.gltf:2: is not valid JSON"));
    const std::string marked = file.folder.write("marked.GLTF", "\xEF\xBB\xBF" + read_file(file.write("")));
    CHECK(read_scene(marked, FileSource()).placements.size() == 1);
}

TEST_CASE("a model is the same plain, quantised, with meshopt and with Draco") {
    const std::string name = GENERATE("plain", "quantized", "meshopt", "draco");
    INFO(name);
    const MeshFigures figures =
        measure_mesh(read_scene(source_path("tests/cases/encodings/" + name + ".glb"), FileSource()), {});
    CHECK(figures.triangles_drawn == 144);
    CHECK(figures.degenerate_triangles == 0);
    const glm::vec3 reach(2.5, std::numbers::sqrt3 / 4, 2.5);
    for (int axis = 0; axis < 3; ++axis) {
        CHECK(figures.bounds.max[axis] == Approx(reach[axis]).margin(5.0 / 16383));
        CHECK(figures.bounds.min[axis] == Approx(-reach[axis]).margin(5.0 / 16383));
    }
    CHECK(figures.primitives[0].vertex_size == Bytes{name == "plain" || name == "draco" ? 24U : 12U});
}

TEST_CASE("a GLB that is cut anywhere is an error, and one with changed bytes never crashes") {
    const std::string whole =
        read_file(source_path(GENERATE("tests/cases/encodings/quantized.glb", "tests/cases/encodings/meshopt.glb")));
    const TempFolder folder;
    for (std::size_t size = 0; size < whole.size(); size += 97)
        CHECK_THROWS_AS(read_scene(folder.write("cut.glb", whole.substr(0, size)), FileSource()), InputError);

    std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): the test must repeat
    int refused = 0;
    for (int round = 0; round < 150; ++round) {
        std::string changed = whole;
        changed[whole.find_first_of("0123456789", random() % 800)] = static_cast<char>('0' + random() % 10);
        changed[whole.size() - 1 - random() % 400] = static_cast<char>(random());
        try {
            const Scene scene = read_scene(folder.write("changed.glb", changed), FileSource());
            CHECK(measure_mesh(scene, {{}}).draws <= 1);
        } catch (const InputError&) {
            ++refused;
        }
    }
    CHECK(refused > 20);
}

TEST_CASE("a name of any length is quoted as JSON") {
    CHECK(json_string("") == R"("")");
    CHECK(json_string("a\"b\\\n") == R"("a\"b\\\n")");
}

}  // namespace drawcost
