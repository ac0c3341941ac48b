#include "models/catalog/device.h"

#include <fmt/core.h>

namespace drawcost::inline models {
namespace {

/// Steps are in any unit and scale with the maximum clock, so that overriding the clock alone stays valid.
std::vector<double> read_steps(FactReader& facts, std::string_view key) {
    const TomlValue& list = facts.at(key);
    std::vector<double> steps;
    for (const TomlValue& item : list.items()) {
        const double step = item.number(1e-3, 1e6);
        if (!steps.empty() && step <= steps.back()) item.fail(fmt::format("'{}' must rise", key));
        steps.push_back(step);
    }
    if (steps.empty()) list.fail(fmt::format("'{}' is empty", key));
    const double top = steps.back();
    for (double& step : steps) step /= top;
    return steps;
}

PowerModel read_power(FactReader& facts) {
    return {.clock_steps = read_steps(facts, "power.clock_steps"),
            .memory_steps = read_steps(facts, "power.memory_steps"),
            .target_load = facts.at("power.target_load").number(0.1, 1),
            .least_volts = facts.positive("power.least_volts"),
            .most_volts = facts.positive("power.most_volts"),
            .dynamic = {facts.non_negative("power.dynamic_watts")},
            .leakage = {facts.non_negative("power.leakage_watts")},
            .per_gigabyte_per_second = {facts.non_negative("power.watts_per_gb_per_s")},
            .rest_of_chip = {facts.non_negative("power.rest_of_chip_watts")},
            .sustained = {facts.positive("power.sustained_watts")}};
}

}  // namespace

Device with_overrides(Device device, const DeviceOverrides& overrides) {
    const auto record = [&](std::string_view key, auto value) {
        for (Fact& fact : device.facts)
            if (fact.key == key) fact = {fact.key, fmt::format("{}", value), Basis::unstated, "overridden"};
        return value;
    };
    if (overrides.cores) device.cores = record("hardware.cores", *overrides.cores);
    if (overrides.clock_mhz) device.max_clock = {record("hardware.max_clock_mhz", *overrides.clock_mhz) * 1e6};
    if (overrides.memory_gb_per_s) {
        const BytesPerSecond bandwidth{record("hardware.memory_gb_per_s", *overrides.memory_gb_per_s) * 1e9};
        device.memory_clock = device.memory_clock * (bandwidth / device.memory_bandwidth);
        device.memory_bandwidth = bandwidth;
    }
    return device;
}

Device read_device(FactReader& facts) {
    const TomlValue& screen = facts.at("hardware.screen");
    const double bandwidth = facts.positive("hardware.memory_gb_per_s") * 1e9;
    // Memory moves data on both edges of its clock.
    const double bytes_per_memory_clock = 2 * facts.count("hardware.memory_bus_bits") / 8.0;
    return {.cores = facts.count("hardware.cores"),
            .raster_engines = facts.count_or("hardware.raster_engines", 0),
            .rops = facts.count_or("hardware.rops", 0),
            .max_clock = {facts.positive("hardware.max_clock_mhz") * 1e6},
            .memory_bandwidth = {bandwidth},
            .usable_bandwidth = facts.at("hardware.usable_bandwidth").number(0.01, 1),
            .memory_clock = {bandwidth / bytes_per_memory_clock},
            .l2_cache = Bytes{1024} * facts.count("hardware.l2_cache_kib"),
            .screen = Resolution::parse(screen.string(), screen.where()),
            .power = read_power(facts)};
}

}  // namespace drawcost::inline models
