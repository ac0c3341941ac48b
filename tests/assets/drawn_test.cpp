// Which of a model's nodes an engine draws.

#include <catch2/catch.hpp>

#include "tests/assets/fixtures.h"

namespace drawcost {

using namespace test;

TEST_CASE("collision shapes and helpers are not drawn, and that is said") {
    const auto [name, is_drawn] = GENERATE(table<std::string, bool>({
        {"UCX_Rock_00", false},
        {"UBX_Rock", false},
        {"usp_rock", false},
        {"props:UCP_Rock", false},
        {"Rock-colonly", false},
        {"Rock_convcolonly", false},
        {"Rock-colonly.001", false},
        {"Rock$occonly here", false},
        {"Floor-navmesh", false},
        {"Ref-noimp", false},
        {"Rock_Collider", false},
        {"Rock-col", true},
        {"Rock-convcol", true},
        {"Rock-occ", true},
        {"Hadroncollider", true},
        {"Rock_collider_sign", true},
        {"FLUCX_1", true},
    }));
    INFO(name);
    const TempFolder folder;
    const std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 9\no Rock\nf 1 2 3\no " + name + "\nf 1 2 4\n";
    const Scene scene = read_scene(folder.write("rock.obj", text), FileSource());
    const MeshFigures figures = measure_mesh(scene, {});
    CHECK(figures.triangles_stored == 2);
    CHECK(figures.triangles_drawn == (is_drawn ? 2U : 1U));
    CHECK(figures.vertices == (is_drawn ? 6U : 3U));
    CHECK(figures.bounds.max.z == (is_drawn ? 9 : 0));
    CHECK(std::ranges::count(scene.assumptions, "not-drawn", &Assumption::kind) == (is_drawn ? 0 : 1));
}

TEST_CASE("a collision shape's children are drawn, and those of an ignored or hidden node are not") {
    const auto [parent, triangles] = GENERATE(table<std::string, std::uint64_t>({
        {R"("name": "Wall-colonly")", 2},
        {R"("name": "Wall-noimp")", 0},
        {R"("extensions": {"KHR_node_visibility": {"visible": false}})", 0},
    }));
    const Scene scene = Gltf().read(R"("scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "children": [1], )" + parent +
                                    R"(}, {"mesh": 0}])");
    CHECK(measure_mesh(scene, {}).triangles_drawn == triangles);
    CHECK(scene.assumptions.size() == 1);
}

}  // namespace drawcost
