#include "jobs/price/asset_job.h"

#include "jobs/price/tier_hardware.h"

namespace drawcost::inline jobs {
namespace {

TextureTier texture_tier(const Project& project, const Tier& tier, const std::optional<std::string>& file) {
    return {tier.name, file ? project.config().settings(*file, tier).textures : tier.textures};
}

}  // namespace

TextureJob texture_job(const Project& project, std::span<const Tier> tiers, const std::vector<std::string>& gpus,
                       const std::optional<std::string>& file) {
    TextureJob job;
    for (const Tier& tier : tiers) {
        job.tiers.push_back(texture_tier(project, tier, file));
        job.tiers.back().gpus = gpus.empty() ? gpus_of(tier) : project.gpus(gpus);
    }
    return job;
}

MeshJob mesh_job(const Project& project, std::span<const Tier> tiers, const std::vector<std::string>& devices,
                 const std::optional<std::string>& file) {
    MeshJob job{.devices = devices.empty() ? devices_of(tiers) : project.devices(devices)};
    if (file) job.scene = project.config().settings(*file, tiers.empty() ? Tier() : tiers.front()).scene;
    for (const Tier& tier : tiers) job.textures.tiers.push_back(texture_tier(project, tier, file));
    return job;
}

}  // namespace drawcost::inline jobs
