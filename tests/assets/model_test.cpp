#include <catch2/catch.hpp>

#include "estimator/mesh_files.h"
#include "estimator/texture_files.h"
#include "tests/support/files.h"

namespace drawcost {

TEST_CASE("the engine draws its shared parts many times") {
    const MeshFigures figures = measure_mesh(
        read_scene("/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb", FileSource()),
        {{}});
    CHECK(figures.triangles_stored == 75'730);
    CHECK(figures.triangles_drawn == 121'496);
    CHECK(figures.draws == 115);
}

TEST_CASE("an OBJ is read with its textures") {
    const Scene scene = read_scene("/usr/share/assimp/models/OBJ/spider.obj", FileSource());
    REQUIRE(!scene.images.empty());
    CHECK(!scene.images[0].error);
    CHECK(read_pixels(scene.images[0].data)->width == scene.images[0].info.layout.width);
}

}  // namespace drawcost
