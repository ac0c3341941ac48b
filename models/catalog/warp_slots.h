#pragma once

#include <vector>

#include "models/catalog/facts.h"

namespace drawcost::inline models {

struct OccupancyStep {
    int registers = 0;     ///< At most.
    double occupancy = 1;  ///< Resident threads, against the most that the stage can have.
    int warp_size = 0;
    int warps = 0;  ///< Resident on one core.
};

/// Rising. Past the last, values spill.
using OccupancySteps = std::vector<OccupancyStep>;

/// How many warps a core holds for each count of registers.
struct WarpSlots {
    OccupancySteps narrow;
    OccupancySteps wide;  ///< For warps of twice the size; empty when the core has none.
    /// The width that the driver picks for fragment and compute shaders, and for the other stages.
    OccupancySteps fragment;
    OccupancySteps geometry;
    int schedulers = 1;  ///< Each has its own share of the registers.
    int granule = 1;     ///< A thread of a narrow warp gets its registers in multiples of this.
};

/// `max_threads` is in the widest warps that the core has.
[[nodiscard]] WarpSlots read_warp_slots(FactReader& facts, int warp_size, int max_threads);

/// The first step that holds so many registers, or null.
[[nodiscard]] const OccupancyStep* step_for(const OccupancySteps& steps, int registers);

}  // namespace drawcost::inline models
