#include "models/workgroup_limits.h"

namespace drawcost {

WorkgroupLimits read_workgroup_limits(FactReader& facts) {
    constexpr int most_threads = 1 << 16;
    const auto optional = [&](std::string_view key, int least) {
        return facts.find(key) ? facts.count(key, least) : least;
    };
    const int threads = static_cast<int>(facts.at("workgroups.max_threads").integer(1, most_threads));
    const int depth = optional("workgroups.max_depth", 0);
    return {.max_threads = threads,
            .max_size = {threads, threads, depth > 0 ? depth : threads},
            .max_resident = optional("workgroups.max_resident", 0),
            .max_registers = optional("workgroups.max_registers", 0),
            .shared_per_core = Bytes{1024} * facts.count("workgroups.shared_kib_per_core", 0),
            .max_shared = Bytes{1024} * facts.count("workgroups.max_shared_kib", 0),
            .shared_granule = Bytes{1} * optional("workgroups.shared_granule", 1),
            .shared_reserved = Bytes{1} * optional("workgroups.shared_reserved", 0)};
}

}  // namespace drawcost
