#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace drawcost::inline cli {

struct Streams {
    std::ostream& out;
    std::ostream& err;
    bool out_is_terminal = false;
    bool err_is_terminal = false;
};

/// Runs drawcost with the words after the program's name, and returns its exit code.
[[nodiscard]] int run_command_line(const std::vector<std::string>& words, const Streams& streams);

}  // namespace drawcost::inline cli
