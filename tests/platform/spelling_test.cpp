#include <catch2/catch.hpp>

#include "base/text/integer_text.h"
#include "base/text/percent_escapes.h"

namespace drawcost {

TEST_CASE("an integer literal is read in its base, without its suffix") {
    CHECK(to_integer_literal("0") == 0U);
    CHECK(to_integer_literal("10UL") == 10U);
    CHECK(to_integer_literal("012") == 10U);
    CHECK(to_integer_literal("0xAu") == 10U);
    CHECK(to_integer_literal("99999999999999999999") == UINT64_MAX);
    for (const char* text : {"", "u", "0x", "08", "1.0", "-1"}) CHECK_FALSE(to_integer_literal(text));
}

TEST_CASE("percent escapes are undone only where they are whole") {
    CHECK(percent_escaped("a %\xE9", [](char letter) { return letter == 'a'; }) == "a%20%25%E9");
    CHECK(percent_unescaped("a%20%25%e9") == "a %\xE9");
    CHECK(percent_unescaped("a+b%zz%-1%2") == "a+b%zz%-1%2");
}

}  // namespace drawcost
