#include "tools/report/output/terminal.h"

#include <catch2/catch.hpp>
#include <sstream>

namespace drawcost {

TEST_CASE("a user's text cannot control the terminal") {
    std::ostringstream out;
    Terminal(out, true).line({{"a\033[2J\nb\xC2\x9B", Tone::good}});
    CHECK(out.str() == "\033[32ma\\x1b[2J\\x0ab\\u009b\033[0m\n");
}

TEST_CASE("columns line up under Chinese names") {
    std::ostringstream out;
    Terminal(out, false).table({{{"file", Align::left}, {"n"}}, {{"树叶子", "12"}, {"a", "3"}}}, 0);
    CHECK(out.str() == "file     n\n树叶子  12\na        3\n");
}

}  // namespace drawcost
