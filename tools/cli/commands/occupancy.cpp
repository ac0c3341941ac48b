#include "estimator/occupancy.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "estimator/price_shader_files.h"
#include "models/gpu.h"
#include "tools/cli/device_options.h"
#include "tools/cli/shader_options.h"
#include "tools/cli/workspace.h"
#include "tools/report/occupancy_report.h"

namespace drawcost {
namespace {

using Sides = std::array<int, 3>;

struct OccupancyArguments {
    std::vector<std::string> shaders;
    std::optional<std::string> gpu;
    std::optional<std::string> device;
    std::optional<Sides> block;
    std::optional<Sides> grid;
    std::optional<Sides> items;
    std::optional<int> registers;
    std::optional<int> shared;
    std::optional<int> warp_size;
    DeviceOverrides overrides;
    ShaderJob job;
};

/// Reads "256", "16,16" or "8x8x4".
Sides parse_sides(const std::string& option, const std::string& text) {
    Sides sides{1, 1, 1};
    const char* next = text.data();
    const char* const end = next + text.size();
    for (int& side : sides) {
        const auto [stop, error] = std::from_chars(next, end, side);
        if (error != std::errc() || side < 1) break;
        if (stop == end) return sides;
        if (*stop != ',' && *stop != 'x' && *stop != 'X') break;
        next = std::find_if(stop + 1, end, [](char letter) { return letter != ' '; });
    }
    throw InputError({}, fmt::format("{} '{}' must be X, X,Y or X,Y,Z, each from 1 to 2147483647", option, text));
}

/// A GPU stands for the device that has most of its cores.
Device chosen_device(const OccupancyArguments& arguments, const Catalog& catalog,
                     std::vector<Assumption>& assumptions) {
    if (arguments.device) {
        const Device& device = catalog.device(*arguments.device);
        if (arguments.gpu && &catalog.gpu(*arguments.gpu) != device.gpu)
            throw InputError({},
                             fmt::format("{} has the GPU {}, not {}", device.name, device.gpu->name, *arguments.gpu));
        return device;
    }
    if (!arguments.gpu)
        throw InputError({}, "name a GPU with --gpu, or a device with --device; `drawcost list gpus` shows them");
    const Gpu& gpu = catalog.gpu(*arguments.gpu);
    const std::vector<const Device*> devices = catalog.devices_with(gpu);
    if (!devices.empty()) return **std::ranges::max_element(devices, {}, &Device::cores);
    if (!arguments.overrides.cores || !arguments.overrides.clock_mhz)
        assumptions.push_back(
            {"no-device",
             "no known device has this GPU, so it has one core at 1 GHz unless --cores and --clock-mhz say otherwise"});
    return {.title = gpu.title, .gpu = &gpu, .cores = 1, .max_clock = {1e9}, .memory_bandwidth = {1e9}};
}

ShaderCost compute_shader_in(const std::string& path, const Gpu& gpu, const ShaderJob& job) {
    const std::vector<PricedShaderFile> files = price_shader_files({path}, std::array{&gpu}, job);
    const PricedShaderFile& file = files.front();
    if (file.error) throw InputError(*file.error);
    const auto is_compute = [](const ShaderModule& module) { return module.stage == Stage::compute; };
    const auto count = std::ranges::count_if(file.file.modules, is_compute);
    if (count == 0) throw InputError({path}, "holds no compute shader");
    if (count > 1) throw InputError({path}, fmt::format("holds {} compute shaders or variants; choose one", count));
    const auto index = std::ranges::find_if(file.file.modules, is_compute) - file.file.modules.begin();
    return file.costs.at(static_cast<std::size_t>(index)).front();
}

std::optional<std::uint64_t> blocks_in_grid(const OccupancyArguments& arguments, const Sides& block) {
    if (arguments.grid && arguments.items) throw InputError({}, "give --grid or --items, not both");
    if (!arguments.grid && !arguments.items) return std::nullopt;
    constexpr double most_blocks = 1e15;
    double blocks = 1;
    for (std::size_t axis = 0; axis < block.size(); ++axis)
        blocks *= arguments.grid ? arguments.grid->at(axis) : (arguments.items->at(axis) - 1) / block.at(axis) + 1;
    if (blocks > most_blocks) throw InputError({}, "a grid has at most 10^15 blocks");
    return static_cast<std::uint64_t>(blocks);
}

ExitCode run(const OccupancyArguments& arguments, Session& session) {
    const Workspace workspace(session, arguments.shaders.empty() ? "" : arguments.shaders.front());
    std::vector<Assumption> assumptions;
    const Device device =
        with_overrides(chosen_device(arguments, workspace.catalog(), assumptions), arguments.overrides);
    Launch launch;
    if (!arguments.shaders.empty()) {
        const ShaderCost cost = compute_shader_in(arguments.shaders.front(), *device.gpu, arguments.job);
        launch = launch_of(cost);
        assumptions.insert(assumptions.end(), cost.assumptions.begin(), cost.assumptions.end());
        if (!arguments.registers)
            assumptions.push_back({"registers", "registers are estimated; give the compiler's count with --registers"});
    } else if (!arguments.block) {
        throw InputError({}, "give the threads of a block with --block, or name a compute shader");
    }
    launch.block = arguments.block.value_or(launch.block);
    launch.blocks = blocks_in_grid(arguments, launch.block);
    launch.warp_size = arguments.warp_size;
    if (arguments.registers) launch.registers = arguments.registers;
    if (arguments.shared) launch.shared = Bytes{1} * *arguments.shared;

    Occupancy result = estimate_occupancy(launch, device);
    result.assumptions.insert(result.assumptions.begin(), assumptions.begin(), assumptions.end());
    if (session.format == "json")
        write_occupancy_json(session.out.stream(), result, device);
    else
        print_occupancy(session.out, result, device);
    return ExitCode::ok;
}

Action declare(Options& options) {
    const auto arguments = std::make_shared<OccupancyArguments>();
    const auto sides = [&](const std::string& name, std::optional<Sides>& target, const std::string& help) {
        options.each(
            name, "X[,Y,Z]", [name, &target](const std::string& text) { target = parse_sides(name, text); }, help);
    };
    constexpr int most = 1 << 30;
    options.arguments("SHADER", arguments->shaders, 0, 1,
                      "A compute shader, to take the block, registers and shared memory from");
    options.text("--gpu", "GPU", arguments->gpu, "The GPU, as in the device that has most of its cores");
    options.text("--device", "DEVICE", arguments->device, "Or a device");
    sides("--block", arguments->block, "Threads in a block (workgroup)");
    sides("--grid", arguments->grid, "Blocks in the launch");
    sides("--items", arguments->items, "Or the threads that the grid must cover");
    options.integer("--registers", arguments->registers, 0, most, "Registers for each thread");
    options.integer("--shared", arguments->shared, 0, most, "Bytes of shared memory for each block");
    options.integer("--warp-size", arguments->warp_size, 1, most,
                    "On a GPU that has two; by default, its driver's choice");
    declare_device_options(options, arguments->overrides);
    declare_shader_options(options, arguments->job);
    return [arguments](Session& session) { return run(*arguments, session); };
}

}  // namespace

extern const Command occupancy_command{
    .name = "occupancy",
    .summary = "How a compute launch fills a GPU: resident blocks, waves and peaks",
    .description =
        "Give the launch in numbers, or name a compute shader to take the block, registers and shared memory from.",
    .examples =
        {
            {"Ten million threads in blocks of 1,000",
             "drawcost occupancy --gpu nvidia-gk110 --block 1000 --items 10000000"},
            {"What limits a kernel with many registers",
             "drawcost occupancy --gpu nvidia-gh100 --block 16,16 --registers 72 --shared 8192"},
            {"A compute shader over one eye's image",
             "drawcost occupancy blur.comp --device quest-3 --items 1680,1760"},
        },
    .declare = declare};

}  // namespace drawcost
