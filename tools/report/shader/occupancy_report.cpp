#include "tools/report/shader/occupancy_report.h"

#include <fmt/core.h>

#include <cmath>

#include "models/catalog/gpu.h"
#include "tools/report/output/json_output.h"

namespace drawcost::inline writers {
namespace {

constexpr std::array<std::string_view, limiter_names.size()> limiter_words{"warp slots", "block slots", "registers",
                                                                           "shared memory"};

std::string counted(std::integral auto count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(static_cast<std::uint64_t>(count)), noun, count == 1 ? "" : "s");
}

std::string_view bound_name(const LaunchTime& time) { return time.bound ? name_of(*time.bound) : "latency"; }

template <class Value, class Member>
Json or_null(const std::optional<Value>& value, Member member) {
    return value ? Json(std::invoke(member, *value)) : Json();
}

std::string limits_text(const Residency& placed) {
    std::string others;
    for (std::size_t i = 0; i < limiter_words.size(); ++i)
        if (placed.allowed_by.at(i) && static_cast<Limiter>(i) != placed.limiter)
            others += fmt::format("{}{} {}", others.empty() ? " (room by " : ", ", limiter_words.at(i),
                                  *placed.allowed_by.at(i));
    return fmt::format("limited by {}{}{}", limiter_words.at(static_cast<std::size_t>(placed.limiter)), others,
                       others.empty() ? "" : ")");
}

void add_launch_rows(const Occupancy& result, Table& table) {
    const Launch& launch = result.launch;
    const Residency& placed = result.residency;
    table.rows.push_back(
        {"Block",
         counted(placed.threads_per_block, "thread"),
         {fmt::format("{} of {}, {} ({:.1f}%)", counted(placed.warps_per_block, "warp"), placed.warp_size,
                      counted(placed.idle_lanes_per_block, "idle lane"),
                      100.0 * placed.idle_lanes_per_block / (placed.warps_per_block * placed.warp_size)),
          placed.idle_lanes_per_block > 0 ? Tone::warning : Tone::plain}});
    if (launch.registers) table.rows.push_back({"Registers", std::to_string(*launch.registers), "a thread"});
    if (launch.shared.value > 0)
        table.rows.push_back({"Shared memory", counted(launch.shared.value, "byte"), "a block"});
    table.rows.push_back({"On one core", counted(placed.blocks, "block"), limits_text(placed)});
    const bool hides = placed.warps() >= result.peaks.warps_to_hide_latency;
    table.rows.push_back({"Occupancy",
                          {fmt::format("{:.0f}%", 100 * placed.occupancy()), hides ? Tone::good : Tone::warning},
                          fmt::format("{} of {} warps; {} hide the latency of arithmetic", placed.warps(),
                                      placed.max_warps, result.peaks.warps_to_hide_latency)});
    table.rows.push_back(
        {"Resident", counted(result.resident_blocks, "block"),
         counted(result.resident_blocks * static_cast<std::uint64_t>(placed.threads_per_block), "thread")});
    if (const std::optional<Waves>& waves = result.waves)
        table.rows.push_back({"Waves", with_commas(waves->count),
                              fmt::format("of {}; the last has {} and is {:.0f}% empty ({:.1f}% of all)",
                                          counted(waves->blocks, "block"), with_commas(waves->last_blocks),
                                          100 * waves->last_waste, 100 * waves->waste)});
    if (const std::optional<LaunchTime>& time = result.time)
        table.rows.push_back({"Time", to_text(time->time),
                              fmt::format("{} clocks, bound by {}", to_text(time->clocks), bound_name(*time))});
}

}  // namespace

void write_occupancy_json(std::ostream& stream, const Occupancy& result, const Device& device) {
    const Residency& placed = result.residency;
    Json allowed;
    for (std::size_t i = 0; i < limiter_names.size(); ++i) allowed[limiter_names.at(i)] = placed.allowed_by.at(i);
    write_json(stream, {{"gpu", device.gpu->name},
                        {"device", device.name.empty() ? Json() : Json(device.name)},
                        {"sms", device.cores},
                        {"clock_mhz", device.max_clock.value / 1e6},
                        {"block", result.launch.block},
                        {"grid", or_null(result.waves, &Waves::blocks)},
                        {"registers", result.launch.registers},
                        {"shared", result.launch.shared.value},
                        {"warp_size", placed.warp_size},
                        {"warps_per_block", placed.warps_per_block},
                        {"idle_lanes_per_block", placed.idle_lanes_per_block},
                        {"blocks_per_sm", placed.blocks},
                        {"limiter", limiter_names.at(static_cast<std::size_t>(placed.limiter))},
                        {"blocks_allowed_by", allowed},
                        {"warps_per_sm", placed.warps()},
                        {"max_warps_per_sm", placed.max_warps},
                        {"warps_to_hide_latency", result.peaks.warps_to_hide_latency},
                        {"occupancy", placed.occupancy()},
                        {"resident_blocks", result.resident_blocks},
                        {"waves", or_null(result.waves, &Waves::count)},
                        {"last_wave_blocks", or_null(result.waves, &Waves::last_blocks)},
                        {"last_wave_waste", or_null(result.waves, &Waves::last_waste)},
                        {"clocks", or_null(result.time, [](const LaunchTime& time) { return time.clocks.value; })},
                        {"time_ms", or_null(result.time, [](const LaunchTime& time) { return time.time.value * 1e3; })},
                        {"bound", or_null(result.time, bound_name)},
                        {"lanes", result.peaks.lanes},
                        {"texture_units", result.peaks.samples_per_clock},
                        {"peak_gflops", result.peaks.flops / 1e9},
                        {"issue_per_sm_clock",
                         result.peaks.issued_per_clock > 0 ? Json(result.peaks.issued_per_clock) : Json()},
                        {"fma_per_sm_clock", result.peaks.executed_per_clock},
                        {"best_block",
                         {{"threads", result.best.threads_per_block},
                          {"blocks_per_sm", result.best.blocks},
                          {"occupancy", result.best.occupancy()}}},
                        {"assumptions", assumptions_json(result.assumptions)}});
}

void print_occupancy(const Terminal& out, const Occupancy& result, const Device& device) {
    out.line({{device.gpu->name, Tone::heading},
              fmt::format("  {}: {} at {}", device.title, counted(device.cores, "core"), to_text(device.max_clock))});
    Table table{.columns = {{"", Align::left}, {}, {"", Align::left}}};
    add_launch_rows(result, table);
    const Peaks& peaks = result.peaks;
    table.rows.push_back({"Execution peak",
                          peaks.flops < 1e12 ? fmt::format("{:.1f} GFLOPS", peaks.flops / 1e9)
                                             : fmt::format("{:.2f} TFLOPS", peaks.flops / 1e12),
                          fmt::format("{}: {:.3g} warp FMAs a clock on each core",
                                      counted(std::llround(peaks.lanes), "lane"), peaks.executed_per_clock)});
    if (peaks.issued_per_clock > 0)
        table.rows.push_back(
            {"Issue peak", fmt::format("{:.3g} a clock", peaks.issued_per_clock), "warp instructions on each core"});
    const Residency& best = result.best;
    table.rows.push_back(
        {"Best block", counted(best.threads_per_block, "thread"),
         fmt::format("{} on a core, {:.0f}% occupancy", counted(best.blocks, "block"), 100 * best.occupancy())});
    out.table(table);
    out.assumptions(result.assumptions);
}

}  // namespace drawcost::inline writers
