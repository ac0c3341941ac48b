#include "base/json/json_writer.h"

#include <catch2/catch.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

namespace drawcost {
namespace {

std::string on_one_line(const Json& json, JsonEscapes escapes = JsonEscapes::hidden) {
    return JsonWriter::text_of(json, {escapes, false});
}

}  // namespace

TEST_CASE("JSON keeps the order of members, and the kind of each number") {
    Json json{{"z", 1}, {"a", 2.0}, {"none", std::optional<int>()}, {"inner", {{"yes", true}}}};
    json["list"].push_back(std::vector{"x", "y"});
    json.update({{"z", -3}, {"short", Json::shortest(0.1F)}, {"whole", Json::shortest(2.0)}, {"far", HUGE_VAL}});
    CHECK(on_one_line(json) ==
          R"({"z":-3,"a":2.0,"none":null,"inner":{"yes":true},"list":[["x","y"]],"short":0.1,"whole":2,"far":null})");
    CHECK(JsonWriter::text_of({{"a", Json::array({1})}, {"b", Json::array()}, {"c", Json::object()}}, {}) ==
          "{\n \"a\": [\n  1\n ],\n \"b\": [],\n \"c\": {}\n}");
}

TEST_CASE("each style of JSON escapes what its reader could trip on") {
    const std::string text = "<\x1B\xC2\x9B\xF0\x9F\x98\x80\xFF";
    CHECK(on_one_line(text, JsonEscapes::none) == "\"<\\u001b\xC2\x9B\xF0\x9F\x98\x80\xFF\"");
    CHECK(on_one_line(text, JsonEscapes::invalid) == "\"<\\u001b\xC2\x9B\xF0\x9F\x98\x80\xEF\xBF\xBD\"");
    CHECK(on_one_line(text, JsonEscapes::hidden) == "\"<\\u001b\\u009b\xF0\x9F\x98\x80\xEF\xBF\xBD\"");
    CHECK(on_one_line(text, JsonEscapes::page) == "\"\\u003c\\u001b\\u009b\xF0\x9F\x98\x80\xEF\xBF\xBD\"");
    CHECK(on_one_line(text, JsonEscapes::ascii) == R"("<\u001b\u009b\ud83d\ude00\ufffd")");
}

TEST_CASE("any bytes become the same JSON text as another library makes of them") {
    constexpr std::string_view edges =
        "a\"\\/\b\f\n\r\t\x01\x7F\x80\x8F\x90\x9F\xA0\xBF\xC1\xC2\xDF\xE0\xE2\xED\xEF\xF0\xF4\xF5";
    const unsigned seed = GENERATE(1U, 2U);
    std::mt19937 random(seed);
    for (int round = 0; round < 5000; ++round) {
        std::string text(random() % 8, ' ');
        for (char& letter : text) letter = edges[random() % edges.size()];
        constexpr auto replace = nlohmann::json::error_handler_t::replace;
        REQUIRE(on_one_line(text, JsonEscapes::invalid) == nlohmann::json(text).dump(-1, ' ', false, replace));
        REQUIRE(on_one_line(text, JsonEscapes::ascii) == nlohmann::json(text).dump(-1, ' ', true, replace));
    }
}

TEST_CASE("a list that is made on several threads keeps its order") {
    constexpr std::size_t count = 3000;
    std::ostringstream out;
    JsonWriter::print(out, {}, [](JsonWriter& writer) {
        writer.list("items", count, [](std::size_t index) { return Json{{"index", index}}; });
    });
    nlohmann::json expected;
    for (std::size_t index = 0; index < count; ++index) expected["items"].push_back({{"index", index}});
    CHECK(out.str() == expected.dump(1) + "\n");
}

}  // namespace drawcost
