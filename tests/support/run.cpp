#include "tests/support/run.h"

#include <sstream>

#include "tools/cli/command_line.h"

namespace drawcost::test {

RunResult run(const std::vector<std::string>& words) {
    std::ostringstream out;
    std::ostringstream err;
    const int exit_code = run_command_line(words, {out, err});
    return {exit_code, out.str(), err.str()};
}

}  // namespace drawcost::test
