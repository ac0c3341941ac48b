#include <meshoptimizer.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <random>
#include <set>

#include "estimator/mesh/mesh_fixes.h"
#include "tests/assets/fixtures.h"

namespace drawcost {
namespace {

using namespace test;
using Indices = std::vector<std::uint32_t>;

Scene scene_of(const std::vector<float>& positions, const Indices& indices) {
    Gltf file;
    file.data(floats(positions), 5126, "VEC3", static_cast<int>(positions.size() / 3));
    file.data(words(indices), 5125, "SCALAR", static_cast<int>(indices.size()));
    return file.read(primitive(R"("attributes": {"POSITION": 2}, "indices": 3)"));
}

/// Unit squares, in a shuffled order.
Scene shuffled_grid(std::uint32_t side, Indices& indices) {
    std::vector<float> positions;
    std::vector<Triangle> triangles;
    for (std::uint32_t y = 0; y <= side; ++y) {
        for (std::uint32_t x = 0; x <= side; ++x) {
            positions.insert(positions.end(), {static_cast<float>(x), static_cast<float>(y), 0});
            const std::uint32_t at = y * (side + 1) + x;
            if (x < side && y < side)
                triangles.insert(triangles.end(),
                                 {{at, at + 1, at + side + 1}, {at + 1, at + side + 2, at + side + 1}});
        }
    }
    std::ranges::shuffle(triangles, std::mt19937(side));
    for (const Triangle& triangle : triangles) indices.insert(indices.end(), triangle.begin(), triangle.end());
    return scene_of(positions, indices);
}

Scene read_text(const std::string& name, const std::string& text, const SceneOptions& options = {}) {
    return read_scene(TempFolder().write(name, text), FileSource(), options);
}

MeshFigures measure_example(const std::string& name) {
    return measure_mesh(read_scene(std::string(assimp_models) + name, FileSource()), {});
}

}  // namespace

TEST_CASE("each reuse model shades what its rules say") {
    const auto [why, reuse, indices, shaded] = GENERATE(table<const char*, VertexReuse, Indices, std::uint64_t>({
        {"a cache shades each vertex once", {1, 8, 0}, {0, 1, 2, 2, 1, 3}, 4},
        {"a hit does not keep a vertex longer", {1, 4, 0}, {0, 1, 2, 0, 3, 4, 0, 3, 4}, 6},
        {"unused indices in a run still cost", {4, 32, 0}, {0, 5, 10}, 12},
        {"runs start at multiples of their length", {4, 32, 0}, {3, 4, 5}, 8},
        {"a long run covers them all", {16, 64, 0}, {0, 5, 10}, 16},
        {"a batch ends at its last triangle", {1, 32, 2}, {0, 1, 2, 2, 1, 3, 0, 1, 2}, 7},
        {"or when its vertices would not fit", {1, 4, 32}, {0, 1, 2, 2, 1, 3, 2, 3, 4}, 7},
    }));
    INFO(why);
    CHECK(vertices_shaded(scene_of(std::vector<float>(48), indices).meshes[0].primitives[0], reuse) == shaded);
}

TEST_CASE("reuse and over-fetch agree with meshoptimizer's analysers") {
    Indices indices;
    const MeshFigures figures = measure_mesh(shuffled_grid(120, indices), {{1, 16, 0}});
    const std::size_t vertices = std::size_t{121} * 121;
    CHECK(figures.vertices_shaded[0] ==
          meshopt_analyzeVertexCache(indices.data(), indices.size(), vertices, 16, 0, 0).vertices_transformed);
    const double fetched = meshopt_analyzeVertexFetch(indices.data(), indices.size(), vertices, 12).bytes_fetched;
    CHECK(figures.overfetch.real() == Approx(fetched - vertices * 12.0).epsilon(0.01));
}

TEST_CASE("degenerate and duplicate geometry equal a count by brute force") {
    const int seed = GENERATE(1, 2, 3);
    std::mt19937 random(seed);
    std::vector<float> positions(60);
    Indices indices(900);
    for (float& value : positions) value = static_cast<float>(random() % 3);
    for (std::uint32_t& index : indices) index = random() % 20;
    const auto point = [&](std::size_t at) {
        return std::array{positions[at * 3], positions[at * 3 + 1], positions[at * 3 + 2]};
    };

    std::set<std::array<float, 3>> points;
    for (std::size_t vertex = 0; vertex < 20; ++vertex) points.insert(point(vertex));
    std::set<Triangle> seen;
    std::uint64_t flat = 0;
    std::uint64_t repeated = 0;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const Triangle t{indices[first], indices[first + 1], indices[first + 2]};
        bool has_area = false;
        for (std::size_t x = 0, y = 1; x < 3; ++x, y = (y + 1) % 3)
            has_area |= (point(t[1])[x] - point(t[0])[x]) * (point(t[2])[y] - point(t[0])[y]) !=
                        (point(t[1])[y] - point(t[0])[y]) * (point(t[2])[x] - point(t[0])[x]);
        flat += has_area ? 0 : 1;
        repeated += std::set(t.begin(), t.end()).size() == 3 ? seen.count(t) : 0;
        seen.insert({t, {t[1], t[2], t[0]}, {t[2], t[0], t[1]}});
    }
    const MeshFigures figures = measure_mesh(scene_of(positions, indices), {});
    CHECK(figures.duplicate_vertices == 20 - points.size());
    CHECK(figures.degenerate_triangles == flat);
    CHECK(figures.duplicate_triangles == repeated);
    CHECK(repeated > 0);
}

TEST_CASE("the bounds of turned instances equal those of every vertex placed") {
    std::mt19937 random(GENERATE(1, 2, 3));
    std::uniform_real_distribution<float> any(-3, 3);
    std::vector<float> positions(30);
    for (float& value : positions) value = any(random);
    Scene scene = scene_of(positions, {0, 1, 2, 3, 4, 5, 6, 7, 8});
    Box expected;
    for (int copy = 0; copy < 200; ++copy) {
        glm::mat4& transform = scene.placements[0].instances.emplace_back(1);
        for (int column = 0; column < 4; ++column)
            transform[column] = glm::vec4(any(random), any(random), any(random), 0);
        transform[3] = glm::vec4(glm::vec3(transform[3]) * 10.0F, 1);
        for (std::size_t at = 0; at < 27; at += 3)
            expected.add(glm::vec3(transform * glm::vec4(positions[at], positions[at + 1], positions[at + 2], 1)));
    }
    for (std::size_t corner = 0; corner < 6; ++corner)
        CHECK(corners(world_bounds(scene))[corner] == Approx(corners(expected)[corner]).margin(0.002));
}

TEST_CASE("the size at which triangles turn tiny follows from their area") {
    // Shown at p pixels a unit, a triangle of area 1/2 covers p * p / 4 on average. That is 10 at p = sqrt(40).
    Indices indices;
    CHECK(measure_mesh(shuffled_grid(10, indices), {}).micro_triangle_size == Approx(std::sqrt(200.0 * 40)));
    const MeshFigures stretched = Gltf().measure(R"("nodes": [{"mesh": 0, "scale": [4, 3, 100]}])");
    CHECK(stretched.area == Approx(12));
    CHECK(stretched.primitives[0].micro_triangle_size == Approx(5 * std::sqrt(10.0 / 3)));
}

TEST_CASE("fixes keep the shape and save what they say") {
    Indices indices;
    Scene scene = shuffled_grid(40, indices);
    const MeshFigures before = measure_mesh(scene, {{}});
    apply_fix(MeshFix::reorder, scene);
    apply_fix(MeshFix::quantize, scene);
    const MeshFigures after = measure_mesh(scene, {{}});
    CHECK(before.vertices_shaded[0] > 3200 * 2.5);
    CHECK(after.vertices_shaded[0] < 3200 * 0.75);
    CHECK(after.triangles_drawn == 3200);
    CHECK(after.area == 1600);
    CHECK(after.vertex_bytes == Bytes{8} * (41 * 41));
    CHECK(after.index_bytes == Bytes{2} * 9600);

    scene = read_text("lit.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n");
    CHECK(measure_mesh(scene, {}).primitives[0].position_stream_size == Bytes{24});
    apply_fix(MeshFix::split_positions, scene);
    CHECK(measure_mesh(scene, {}).primitives[0].position_stream_size == Bytes{12});
    CHECK(measure_mesh(scene, {}).vertex_bytes == Bytes{72});
}

TEST_CASE("source formats are welded, with their triangle counts unchanged") {
    // A cube has 8 corners, and 24 vertices when each face has its own normal.
    const auto [name, triangles, vertices] = GENERATE(table<std::string, std::uint64_t, std::uint64_t>({
        {"OBJ/box.obj", 12, 8},
        {"PLY/cube.ply", 12, 8},
        {"PLY/cube_binary.ply", 12, 8},
        {"OFF/Cube.off", 12, 8},
        {"STL/triangle.stl", 1, 3},
        {"FBX/box.fbx", 12, 24},
        {"Collada/cube_triangulate.dae", 12, 24},
    }));
    INFO(name);
    const MeshFigures figures = measure_example(name);
    CHECK(figures.triangles_drawn == triangles);
    CHECK(figures.vertices == vertices);
    CHECK(figures.index_bytes == Bytes{triangles * 6});
}

TEST_CASE("bones, cameras and lights survive import") {
    // The counts and the box are those of `assimp info`, which is in centimetres; the model is saved in its bind pose.
    const MeshFigures skinned = measure_example("FBX/huesitos.fbx");
    CHECK(skinned.bones == 9);
    CHECK(skinned.vertices == 128);
    CHECK(skinned.bounds.max.x == Approx(4.2993).margin(0.001));
    CHECK(skinned.bounds.min.z == Approx(-5.2886).margin(0.001));
    const Scene cameras = read_scene(std::string(assimp_models) + "Collada/cameras.dae", FileSource());
    CHECK(cameras.cameras.size() == 3);
    CHECK_FALSE(read_scene(std::string(assimp_models) + "Collada/lights.dae", FileSource()).lights.empty());
}

TEST_CASE("polygons, flat triangles, lines and LOD names survive import") {
    const std::string corners = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\nv 1 0 0\n";
    const MeshFigures concave = measure_mesh(read_text("a.obj", corners + "f 3 4 5 1 2\nf 1 6 2\nl 1 3\n"), {});
    CHECK(concave.triangles_stored == 4);
    CHECK(concave.area == 3);
    CHECK(concave.draws == 2);
    const MeshFigures lods = measure_mesh(read_text("a.obj", corners + "o A_LOD0\nf 1 2 3 5\no A_LOD1\nf 1 2 3\n"), {});
    CHECK(lods.lods.at(0).triangles == std::vector<std::uint64_t>{2, 1});
}

TEST_CASE("the vertex packing says what a source format ships as") {
    const std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n";
    CHECK(read_text("a.obj", text).meshes[0].primitives[0].vertex_size() == 12 + 12 + 8);
    CHECK(read_text("a.obj", text, {.packing = VertexPacking::compact}).meshes[0].primitives[0].vertex_size() ==
          12 + 8 + 4);
}

TEST_CASE("a source format's textures are found as an engine would find them") {
    const TempFolder folder;
    const std::string model =
        folder.write("crate.obj", "mtllib Crate.MTL\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    CHECK_THAT(read_scene(model, FileSource()).missing_links.at(0).message,
               Catch::Contains("its material library") && Catch::Contains("Crate.MTL"));
    folder.write("crate.mtl",
                 "newmtl wood\nmap_Kd C:\\Art\\old wood+.png\nnorm gone.png\nnewmtl unused\nmap_Kd other.png\n");
    folder.write("Textures/old wood+.png", png(8, 8, 3));
    const Scene scene = read_scene(model, FileSource());
    REQUIRE(scene.images.size() == 1);
    CHECK(scene.images[0].name == folder.path("Textures/old wood+.png"));
    CHECK(scene.images[0].info.layout.width == 8);
    CHECK(scene.missing_links.at(0).message == "its texture 'gone.png': no such file");
}

TEST_CASE("a material library's absolute path is not taken to be in the model's folder") {
    const TempFolder folder;
    const std::string triangle = "\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    const std::string picture = folder.write("wood.png", png(8, 8, 3));
    const std::string library = folder.write("lib/shared.mtl", "newmtl wood\nmap_Kd " + picture + "\n");
    const auto read = [&](const std::string& named) {
        return read_scene(folder.write("art/crate.obj", "mtllib " + named + triangle), FileSource());
    };
    CHECK(read(library).images.at(0).info.layout.width == 8);
    CHECK_THAT(read("/art/gone.mtl").missing_links.at(0).message, Catch::Contains("'/art/gone.mtl'"));
}

TEST_CASE("a cut-off model in a source format is an error") {
    const std::string name = GENERATE("OBJ/box.obj", "PLY/cube_uv.ply", "PLY/cube_binary.ply", "STL/Spider_ascii.stl",
                                      "STL/Spider_binary.stl", "OFF/Cube.off", "FBX/box.fbx", "Collada/duck.dae",
                                      "DXF/PinkEggFromLW.dxf", "SMD/holy_grailref.smd");
    INFO(name);
    const std::string whole = read_file(std::string(assimp_models) + name);
    CHECK_THROWS_AS(read_text(name, whole.substr(0, whole.size() / 2)), InputError);
    CHECK_THROWS_WITH(read_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2"), Catch::Contains("is cut off"));
}

TEST_CASE("the engine draws its shared parts many times") {
    const MeshFigures figures = measure_example("glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb");
    CHECK(figures.triangles_stored == 75'730);
    CHECK(figures.triangles_drawn == 121'496);
    CHECK(figures.draws == 115);
}

}  // namespace drawcost
