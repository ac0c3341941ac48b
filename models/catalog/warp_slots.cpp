#include "models/catalog/warp_slots.h"

#include <algorithm>
#include <cmath>

namespace drawcost::inline models {
namespace {

constexpr int most_registers = 4096;

OccupancySteps listed_steps(const TomlValue& list, int warp_size, int max_warps) {
    OccupancySteps steps;
    for (const TomlValue& step : list.items()) {
        if (step.items().size() != 2) step.fail("each step of 'occupancy' is [registers, share of threads]");
        const int least = steps.empty() ? 1 : steps.back().registers + 1;
        const double share = step.items()[1].number(1e-3, 1);
        steps.push_back({static_cast<int>(step.items()[0].integer(least, most_registers)), share, warp_size,
                         std::max(static_cast<int>(std::lround(share * max_warps)), 1)});
    }
    return steps;
}

/// A file of registers for each scheduler, which its warps share.
struct SharedFile {
    explicit SharedFile(const TomlValue& table) {
        table.allow_keys({"per_lane", "schedulers", "granule", "most"});
        const auto read = [&](std::string_view key) {
            return static_cast<int>(table.at(key).integer(1, most_registers));
        };
        per_lane = read("per_lane");
        schedulers = read("schedulers");
        granule = read("granule");
        most = read("most");
    }

    /// A warp of twice the size takes two rows of the file for each register.
    [[nodiscard]] OccupancySteps steps(int rows, int warp_size, int max_warps) const {
        OccupancySteps steps;
        for (int registers = 1; registers <= most; ++registers) {
            const int taken = (registers * rows + granule - 1) / granule * granule;
            const int warps = std::min(per_lane / taken * schedulers, max_warps);
            if (warps == 0) break;
            if (steps.empty() || steps.back().warps != warps)
                steps.push_back({0, static_cast<double>(warps) / max_warps, warp_size * rows, warps});
            steps.back().registers = registers;
        }
        return steps;
    }

    int per_lane = 0;
    int schedulers = 0;
    int granule = 0;
    int most = 0;
};

/// Wide warps up to so many registers, and narrow ones after.
OccupancySteps wide_then_narrow(const WarpSlots& slots, int wide_up_to) {
    OccupancySteps steps;
    const auto reached = [&] { return steps.empty() ? 0 : steps.back().registers; };
    for (OccupancyStep step : slots.wide) {
        step.registers = std::min(step.registers, wide_up_to);
        if (step.registers > reached()) steps.push_back(step);
    }
    for (OccupancyStep step : slots.narrow) {
        step.occupancy /= 2;
        if (step.registers > reached()) steps.push_back(step);
    }
    return steps;
}

}  // namespace

WarpSlots read_warp_slots(FactReader& facts, int warp_size, int max_threads) {
    const TomlValue& occupancy = facts.at("registers.occupancy");
    const TomlValue* wide_up_to = facts.find("registers.wide_warps_up_to");
    const TomlValue* wide_geometry = facts.find("registers.wide_geometry_warps");
    const bool has_wide = wide_up_to != nullptr && wide_up_to->integer(0, most_registers) > 0;
    const int max_warps = std::max(max_threads / warp_size / (has_wide ? 2 : 1), 1);

    WarpSlots slots;
    if (occupancy.is_table()) {
        const SharedFile file(occupancy);
        slots.schedulers = file.schedulers;
        slots.granule = file.granule;
        slots.narrow = file.steps(1, warp_size, max_warps);
        if (has_wide) slots.wide = file.steps(2, warp_size, max_warps);
    } else if (has_wide) {
        occupancy.fail("with wide warps, 'occupancy' is { per_lane, schedulers, granule, most }");
    } else {
        slots.narrow = listed_steps(occupancy, warp_size, max_warps);
    }
    if (slots.narrow.empty()) occupancy.fail("'occupancy' needs at least one step");
    slots.fragment =
        has_wide ? wide_then_narrow(slots, static_cast<int>(wide_up_to->integer(0, most_registers))) : slots.narrow;
    slots.geometry = wide_geometry && wide_geometry->boolean() ? slots.fragment : slots.narrow;
    return slots;
}

const OccupancyStep* step_for(const OccupancySteps& steps, int registers) {
    const auto found = std::ranges::lower_bound(steps, registers, {}, &OccupancyStep::registers);
    return found == steps.end() ? nullptr : &*found;
}

}  // namespace drawcost::inline models
