// Prices one file several times through the library, and prints the seconds that each call took.

#include <chrono>
#include <iostream>
#include <string_view>
#include <tuple>

#include "base/text/text.h"
#include "library/include/drawcost/drawcost.h"

int main(int argc, char** argv) try {
    if (argc != 5) throw std::invalid_argument("usage: call_library shader|mesh|frame FILE GPU|DEVICE CALLS");
    const std::string_view kind = argv[1];
    const drawcost::Source source(argv[2]);
    const std::vector<std::string> targets{argv[3]};
    const drawcost::Estimator estimator;
    for (int calls = drawcost::to_number<int>(argv[4]).value(); calls > 0; --calls) {
        const auto start = std::chrono::steady_clock::now();
        if (kind == "shader")
            std::ignore = estimator.shader(source, {.gpus = targets});
        else if (kind == "mesh")
            std::ignore = estimator.mesh(source, {.devices = targets});
        else
            std::ignore = estimator.frame(source, {.devices = targets});
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
