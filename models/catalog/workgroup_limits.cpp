#include "models/catalog/workgroup_limits.h"

namespace drawcost::inline models {

WorkgroupLimits read_workgroup_limits(FactReader& facts) {
    constexpr int most_threads = 1 << 16;
    const int threads = static_cast<int>(facts.at("workgroups.max_threads").integer(1, most_threads));
    const int depth = facts.count_or("workgroups.max_depth", threads);
    return {.max_threads = threads,
            .max_size = {threads, threads, depth},
            .max_resident = facts.count_or("workgroups.max_resident", 0),
            .lone_warps_are_free = facts.flag_or("workgroups.lone_warps_are_free", false),
            .max_registers = facts.count_or("workgroups.max_registers", 0),
            .shared_per_core = Bytes{1024} * facts.count("workgroups.shared_kib_per_core", 0),
            .max_shared = Bytes{1024} * facts.count("workgroups.max_shared_kib", 0),
            .shared_granule = Bytes{1} * facts.count_or("workgroups.shared_granule", 1),
            .shared_reserved = Bytes{1} * facts.count_or("workgroups.shared_reserved", 0)};
}

}  // namespace drawcost::inline models
