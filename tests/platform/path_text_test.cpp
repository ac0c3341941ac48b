#include "estimator/platform/path_text.h"

#include <catch2/catch.hpp>

namespace drawcost {

TEST_CASE("a reference has one path, with either kind of slash") {
    CHECK(path_beside("art/props/barrel.gltf", R"(..\maps\.\wood.png)") == "art/maps/wood.png");
    CHECK(path_beside("barrel.gltf", "./wood.png") == "wood.png");
    CHECK(path_under("shaders", "/opt/engine/common.h") == "/opt/engine/common.h");
    CHECK(normal_path("./a/b/../c") == "a/c");
}

TEST_CASE("two slashes of either kind start a network path") {
    for (const char* path : {"//server/a", R"(\\server\a)", R"(/\server)", "//"}) CHECK(is_network_path(path));
    for (const char* path : {"", "/", "/a", "a//b"}) CHECK_FALSE(is_network_path(path));
}

}  // namespace drawcost
