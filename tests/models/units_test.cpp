#include "base/units.h"

#include <catch2/catch.hpp>

namespace drawcost {

TEST_CASE("the method's example budgets come out of the unit arithmetic") {
    const Seconds frame{1.0 / 60};
    CHECK(to_text(Hertz{720e6} * frame * 0.8) == "9.60 M");
    CHECK(to_text(BytesPerSecond{4e9} * frame) == "66.7 MB");
    CHECK(to_text(Cycles{12.7e6} / Hertz{720e6}) == "17.6 ms");
}

TEST_CASE("figures keep three digits across a change of prefix") {
    CHECK(to_text(Bytes{999}) == "999 B");
    CHECK(to_text(Bytes{999'600}) == "1.00 MB");
    CHECK(to_text(Cycles{0.125}) == "0.125");
    CHECK(with_commas(1'002'003) == "1,002,003");
}

TEST_CASE("a resolution is two numbers around an x") {
    CHECK(Resolution::parse("2310x1080") == Resolution{2310, 1080});
    CHECK(Resolution::parse("640 X 480") == Resolution{640, 480});
    const auto* const bad =
        GENERATE("", "1080", "1080p", "0x5", "-4x4", "4x4x4", "19 20x1080", "99999999999x2", "16385x1");
    CHECK_THROWS_AS(Resolution::parse(bad), InputError);
}

}  // namespace drawcost
