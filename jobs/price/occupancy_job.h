#pragma once

// From a launch, in numbers or as a compute shader, to how it fills a GPU, for the command and the library.

#include "estimator/estimate/shader/occupancy.h"
#include "estimator/estimate/shader/price_shader_files.h"

namespace drawcost::inline models {
class Catalog;
}  // namespace drawcost::inline models

namespace drawcost::inline jobs {

struct OccupancyJob {
    using Sides = std::array<int, 3>;  ///< Each at least 1.

    std::optional<std::string> path;  ///< A compute shader, which gives what is not set here.
    ShaderJob shader;

    std::optional<std::string> gpu;
    std::optional<std::string> device;
    DeviceOverrides overrides;

    std::optional<Sides> block;
    std::optional<Sides> grid;
    std::optional<Sides> items;  ///< In place of the grid, the threads that it must cover.
    std::optional<int> registers;
    std::optional<int> shared;
    std::optional<int> warp_size;
};

struct OccupancyResult {
    Device device;
    Occupancy occupancy;
};

/// Throws InputError.
[[nodiscard]] OccupancyResult run_occupancy_job(const OccupancyJob& job, const Catalog& catalog,
                                                const FileSource& source);

}  // namespace drawcost::inline jobs
