#pragma once

#include <string>
#include <vector>

#include "models/facts.h"
#include "models/units.h"

namespace drawcost {

struct Gpu;

/// A product: a GPU with cores, a clock, memory and a screen.
struct Device {
    std::string name;
    std::string title;
    const Gpu* gpu = nullptr;  ///< Owned by the Catalog.
    int cores = 0;
    Hertz max_clock;
    BytesPerSecond memory_bandwidth;  ///< Nominal.
    Resolution screen;                ///< In landscape.
    std::vector<Fact> facts;
};

/// Fills in everything but the name, the title, the GPU and the list of facts.
[[nodiscard]] Device read_device(FactReader& facts);

}  // namespace drawcost
