#include <cmath>

#include "models/catalog/gpu.h"
#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold idle_lane_share{"idle_lane_share", 0.2, "the share of a group's lanes that may idle"};
constexpr Threshold barrier_threads{"barrier_threads", 64, "threads in a group that has barriers"};

void check_shader(const ShaderFacts& shader, const Target& target, Problems& problems) {
    if (shader.module.stage != Stage::compute || shader.cost.traits.workgroup_size_is_placeholder) return;
    const ShaderTraits& traits = shader.cost.traits;
    const ShaderCore& core = target.device.gpu->core;
    const double threads = 1.0 * traits.workgroup_size[0] * traits.workgroup_size[1] * traits.workgroup_size[2];
    const double idle = 1 - threads / (std::ceil(threads / core.warp_size) * core.warp_size);
    if (idle > target[idle_lane_share] && shader.notable(shader.cycles() * (idle / (1 - idle)), target)) {
        problems.push_back(
            {.message = fmt::format("a group of {} leaves {} of its {}-lane warps idle; the limit is {}", threads,
                                    percent_text(idle), core.warp_size, percent_text(target[idle_lane_share])),
             .value = idle,
             .limit = target[idle_lane_share],
             .aspect = "idle lanes"});
    }
    const double resident = core.max_threads * shader.dearest_part().occupancy;
    if (traits.has_barriers && threads > target[barrier_threads] && 2 * threads > resident) {
        problems.push_back(
            {.message = fmt::format(
                 "{} threads wait at each barrier, and a core that holds {} has no other group to run; the limit is {}",
                 threads, resident, target[barrier_threads]),
             .value = threads,
             .limit = target[barrier_threads],
             .aspect = "barriers"});
    }
}

}  // namespace

extern const Rule workgroup_shape_rule{
    .name = "workgroup-shape",
    .group = "shader",
    .summary = "A compute workgroup does not suit the GPU",
    .why =
        "A workgroup fills whole warps, so the lanes left over in the last one idle. At a barrier, all of a group's "
        "warps wait for the slowest.",
    .when =
        "More than `idle_lane_share` of the lanes idle; or the shader has barriers, and its group is over "
        "`barrier_threads` and leaves a core room for no second one.",
    .fix = "Use 64 threads a group, such as 8x8, or another multiple of the warp size.",
    .source = "Arm's PerfDoc",
    .thresholds = {&idle_lane_share, &barrier_threads},
    .shader = check_shader};

}  // namespace drawcost::inline rules
