#include <catch2/catch.hpp>

#include "base/text/toml_value.h"

namespace drawcost {

TEST_CASE("TOML that nests too deeply is refused before it overflows the stack") {
    std::string key = "a";
    for (int part = 0; part < 200'000; ++part) key += part % 2 == 0 ? ".1" : R"(."\",#")";
    for (const std::string& text : {"\n" + key + " = 1", "\n[" + key + "]", "x = {y = '''\n'''', " + key + " = 1}",
                                    "\nx = " + std::string(40, '[') + std::string(40, ']')})
        CHECK_THROWS_WITH(TomlValue::parse(text, "a.toml"),
                          Catch::StartsWith("a.toml:2: is past the limit of 32 levels"));
}

TEST_CASE("dots in TOML strings and comments are not levels") {
    const std::string dots(100, '.');
    const TomlValue root =
        TomlValue::parse("a = '''\n" + dots + "''' # it's " + dots + "\nb = ''\nc.d = \"" + dots + "\"", "");
    CHECK(root.at("a").string() == dots);
    CHECK(root.at("c").at("d").string() == dots);
}

TEST_CASE("TOML is held to a size") {
    CHECK_THROWS_WITH(TomlValue::parse(std::string(1025, 'a') + " = 1", ""), Catch::Contains("1024 bytes"));
    CHECK_THROWS_WITH(TomlValue::parse(std::string(8000 * 8001UL, ' '), ""), Catch::Contains("64 MB of TOML"));
}

}  // namespace drawcost
