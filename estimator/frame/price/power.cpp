#include "estimator/frame/price/power.h"

#include <algorithm>
#include <cmath>

namespace drawcost::inline frame_model {
namespace {

/// The lowest step that carries `demand`, a share of the top one, under the governor's target load.
std::size_t step_for(const std::vector<double>& steps, double demand, double target_load) {
    std::size_t step = 0;
    while (step + 1 < steps.size() && demand > steps[step] * target_load) ++step;
    return step;
}

PowerEstimate at_step(const Device& device, std::size_t step, Cycles clocks, Bytes bytes, double fps) {
    const PowerModel& model = device.power;
    const double share = model.clock_steps[step];
    const double lowest = model.clock_steps.front();
    PowerEstimate power{
        .clock = device.max_clock * share,
        .volts = std::lerp(model.least_volts, model.most_volts, lowest < 1 ? (share - lowest) / (1 - lowest) : 1)};
    const Seconds time = clocks / power.clock;
    power.fps = time.value * fps > 1 ? 1 / time.value : fps;
    power.load = time.value * power.fps;

    const double voltage = power.volts / model.most_volts;
    const BytesPerSecond traffic{bytes.real() * power.fps};
    power.leakage = model.leakage * voltage;
    power.dynamic = model.dynamic * (voltage * voltage * share * power.load);
    power.transfer = model.per_gigabyte_per_second * (traffic.value / 1e9);
    const double bus_demand = traffic / (device.memory_bandwidth * device.usable_bandwidth);
    power.memory_clock =
        device.memory_clock * model.memory_steps[step_for(model.memory_steps, bus_demand, model.target_load)];
    return power;
}

}  // namespace

PowerEstimate estimate_power(const Device& device, Cycles clocks, Bytes bytes, double fps) {
    const PowerModel& model = device.power;
    const std::size_t chosen = step_for(model.clock_steps, (clocks / device.max_clock).value * fps, model.target_load);
    PowerEstimate power = at_step(device, chosen, clocks, bytes, fps);

    PowerEstimate sustained = power;
    for (std::size_t step = chosen; step > 0 && sustained.total() + model.rest_of_chip > model.sustained;)
        sustained = at_step(device, --step, clocks, bytes, fps);
    power.throttles = sustained.clock < power.clock;
    power.sustained_clock = sustained.clock;
    power.sustained_time = clocks / sustained.clock;
    power.sustained_fps = sustained.fps;
    return power;
}

}  // namespace drawcost::inline frame_model
