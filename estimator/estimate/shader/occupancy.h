#pragma once

// How a compute launch fills a GPU. NVIDIA's words serve for every family: a block is a workgroup, a warp is a
// subgroup or wave, and an SM is a shader core.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/shader/cost/shader_cost.h"
#include "models/catalog/device.h"

namespace drawcost::inline estimates {

/// What one thread does.
struct ThreadCost {
    UnitCycles cycles;
    double instructions = 0;
};

struct Launch {
    std::array<int, 3> block{1, 1, 1};
    std::optional<std::uint64_t> blocks;
    std::optional<int> registers;  ///< For a thread, in the unit that ShaderCost uses for this GPU.
    Bytes shared;                  ///< For a block.
    std::optional<int> warp_size;  ///< On a GPU that has two; by default, the one that its driver picks.
    std::optional<ThreadCost> thread;

    [[nodiscard]] std::int64_t threads() const { return std::int64_t{block[0]} * block[1] * block[2]; }
};

enum class Limiter { warps, blocks, registers, shared_memory };
inline constexpr std::array<std::string_view, 4> limiter_names{"warps", "blocks", "registers", "shared_memory"};

/// The blocks that one core holds at once.
struct Residency {
    int threads_per_block = 0;
    int warp_size = 0;
    int warps_per_block = 0;
    int idle_lanes_per_block = 0;
    std::array<std::optional<int>, limiter_names.size()> allowed_by;  ///< Empty for what sets no limit.
    Limiter limiter = Limiter::warps;                                 ///< The first of the tightest.
    int blocks = 0;
    int max_warps = 0;

    [[nodiscard]] int warps() const { return blocks * warps_per_block; }
    [[nodiscard]] double occupancy() const { return static_cast<double>(warps()) / max_warps; }
};

/// A grid runs in waves of resident blocks.
struct Waves {
    std::uint64_t blocks = 0;
    std::uint64_t count = 0;
    std::uint64_t last_blocks = 0;
    double last_waste = 0;  ///< The share of the last wave's places that stay empty.
    double waste = 0;       ///< The same, of all waves.
};

/// For the whole GPU, at its maximum clock.
struct Peaks {
    double lanes = 0;  ///< That do a 32-bit multiply-add each clock.
    double flops = 0;
    double issued_per_clock = 0;    ///< Warp instructions, on one core; 0 when only its pipes limit them.
    double executed_per_clock = 0;  ///< Likewise, of 32-bit multiply-adds.
    double samples_per_clock = 0;
    int warps_to_hide_latency = 0;  ///< On one core, when each instruction needs the result of the last.
};

struct LaunchTime {
    Cycles clocks;
    Seconds time;
    std::optional<Unit> bound;  ///< Empty when too few warps are resident to hide latency.
};

struct Occupancy {
    Launch launch;
    Residency residency;
    std::uint64_t resident_blocks = 0;
    Peaks peaks;
    Residency best;  ///< The block size that keeps most threads resident; of equals, the nearest to the given one.
    std::optional<Waves> waves;      ///< When the grid is given.
    std::optional<LaunchTime> time;  ///< When the shader is, too.
    std::vector<Assumption> assumptions;
};

/// 0 for a launch that the GPU cannot run.
[[nodiscard]] int blocks_on_core(const Launch& launch, const Gpu& gpu);

/// Throws InputError, with the reason, for a launch that the GPU cannot run.
[[nodiscard]] Occupancy estimate_occupancy(const Launch& launch, const Device& device);

/// The block, registers, shared memory and work of a priced compute shader.
[[nodiscard]] Launch launch_of(const ShaderCost& compute_shader);

}  // namespace drawcost::inline estimates
