#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/text/text.h"
#include "jobs/price/occupancy_job.h"
#include "tools/cli/options/device_options.h"
#include "tools/cli/options/shader_options.h"
#include "tools/cli/workspace.h"
#include "tools/report/shader/occupancy_report.h"

namespace drawcost::inline cli {
namespace {

using Sides = OccupancyJob::Sides;

/// Reads "256", "16,16" or "8x8x4".
Sides parse_sides(const std::string& option, const std::string& text) {
    Sides sides{1, 1, 1};
    std::string_view rest = text;
    for (int& side : sides) {
        const std::size_t end = rest.find_first_of(",xX");
        side = to_number<int>(rest.substr(0, end)).value_or(0);
        if (side < 1) break;
        if (end == std::string_view::npos) return sides;
        rest.remove_prefix(std::min(rest.find_first_not_of(' ', end + 1), rest.size()));
    }
    throw InputError({}, fmt::format("{} '{}' must be X, X,Y or X,Y,Z, each from 1 to 2147483647", option, text));
}

ExitCode run(OccupancyJob job, const std::vector<std::string>& shaders, Session& session) {
    if (!shaders.empty()) job.path = shaders.front();
    const Workspace workspace(session, job.path.value_or(""));
    const auto [device, result] = run_occupancy_job(job, workspace.catalog(), FileSource());
    if (session.format == "json")
        write_occupancy_json(session.out.stream(), result, device);
    else
        print_occupancy(session.out, result, device);
    return ExitCode::ok;
}

Action declare(Options& options) {
    const auto arguments = std::make_shared<OccupancyJob>();
    const auto shaders = std::make_shared<std::vector<std::string>>();
    const auto sides = [&](const std::string& name, std::optional<Sides>& target, const std::string& help) {
        options.each(
            name, "X[,Y,Z]", [name, &target](const std::string& text) { target = parse_sides(name, text); }, help);
    };
    constexpr int most = 1 << 30;
    options.arguments("SHADER", *shaders, 0, 1,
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
    declare_shader_options(options, arguments->shader);
    return [arguments, shaders](Session& session) { return run(*arguments, *shaders, session); };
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

}  // namespace drawcost::inline cli
