#pragma once

#include <string>
#include <vector>

namespace drawcost::test {

struct RunResult {
    int exit_code = 0;
    std::string out;
    std::string err;
};

/// Runs the command line in this process.
[[nodiscard]] RunResult run(const std::vector<std::string>& words);

}  // namespace drawcost::test
