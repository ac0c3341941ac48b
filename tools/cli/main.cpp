#include <iostream>

#include "base/process/os.h"
#include "tools/cli/command_line.h"
#include "tools/cli/output/standard_output.h"

int main(int argc, char** argv) {
    using namespace drawcost;
    take_charge_of_process();
    StandardOutput buffer;
    std::ostream out(&buffer);
    std::ostream err(std::cerr.rdbuf());
    err.tie(&out);  // Keeps the order of the two in one log.
    return run_command_line({argv + 1, argv + argc}, {out, err, stdout_is_terminal(), stderr_is_terminal()});
}
