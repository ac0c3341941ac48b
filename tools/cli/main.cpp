#include <iostream>

#include "estimator/platform/os.h"
#include "tools/cli/command_line.h"

int main(int argc, char** argv) {
    using namespace drawcost;
    take_charge_of_process();
    return run_command_line({argv + 1, argv + argc},
                            {std::cout, std::cerr, stdout_is_terminal(), stderr_is_terminal()});
}
