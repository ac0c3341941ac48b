
#include <catch2/catch.hpp>

#include "base/files/path.h"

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

TEST_CASE("a path's parts") {
    CHECK(last_part("art\\old/Wall.N.png") == "Wall.N.png");
    CHECK(folder_prefix("art/old\\wall.png") == "art/old\\");
    CHECK(file_stem("art/Wall.N.png") == "wall");
    CHECK(without_extension("v1.2/wall.N.png") == "v1.2/wall.N");
    for (const char* bare : {"v1.2/wall", "art/.gitignore", "art/..", ""}) CHECK(extension_of(bare).empty());
    CHECK(extension_of("wall.PNG") == ".png");
    CHECK(folder_of("wall.png").empty());
    CHECK(folder_of("/art") == "/");
}

TEST_CASE("absolute and relative paths undo each other") {
    const auto [path, whole, back] = GENERATE(table<std::string, std::string, std::string>({
        {"a.frag", "/game/fx/a.frag", "a.frag"},
        {"./deep//../a.frag", "/game/fx/a.frag", "a.frag"},
        {"../fx2/", "/game/fx2", "../fx2"},
        {"", "/game/fx", "."},
        {"/", "/", "../.."},
    }));
    CHECK(absolute_path(path, "/game/fx") == whole);
    CHECK(relative_path(whole, "/game/fx") == back);
    CHECK(lies_in(whole, "/game/fx") == !back.starts_with(".."));
}

}  // namespace drawcost
