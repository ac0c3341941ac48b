#include "tools/cli/output/progress.h"

#include <catch2/catch.hpp>
#include <semaphore>
#include <sstream>

namespace drawcost {
namespace {

/// Lets a test wait for each piece that another thread writes.
class Screen : public std::stringbuf {
public:
    std::counting_semaphore<> flushed{0};

protected:
    int sync() override {
        flushed.release();
        return 0;
    }
};

TEST_CASE("a slow command shows its progress, which any output wipes") {
    Screen screen;
    std::ostream both(&screen);
    std::ostream other(&screen);
    ProgressLine line(both, other);
    line.show("3 of 9 files");
    screen.flushed.acquire();
    (GENERATE(false, true) ? both : other) << "done\n";
    CHECK_THAT(screen.str(), Catch::Matches("(\r\033\\[K3 of 9 files, \\d+ s)+\r\033\\[Kdone\n"));
}

}  // namespace
}  // namespace drawcost
