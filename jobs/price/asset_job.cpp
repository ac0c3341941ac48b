#include "jobs/price/asset_job.h"

#include "project/config/tier_hardware.h"

namespace drawcost::inline jobs {
namespace {

TextureTier texture_tier(const Config& config, const Tier& tier) {
    if (config.overrides.empty()) return {tier.name, [all = tier.textures](const std::string&) { return all; }};
    return {tier.name, [&config, tier](const std::string& file) { return config.settings(file, tier).textures; }};
}

/// Decides what one result holds for all the tiers.
Tier leading_tier(std::span<const Tier> tiers) { return tiers.empty() ? Tier() : tiers.front(); }

}  // namespace

TextureJob texture_job(const Project& project, std::span<const Tier> tiers, const std::vector<std::string>& gpus) {
    const Config& config = project.config();
    TextureJob job{.use_of = [&config, tier = leading_tier(tiers)](const std::string& file) {
        return config.settings(file, tier).texture_use;
    }};
    for (const Tier& tier : tiers) {
        job.tiers.push_back(texture_tier(config, tier));
        job.tiers.back().gpus = gpus.empty() ? gpus_of(tier) : project.gpus(gpus);
    }
    return job;
}

MeshJob mesh_job(const Project& project, std::span<const Tier> tiers, const MeshChoices& choices) {
    const Config& config = project.config();
    const auto scene_for = [&config, tier = leading_tier(tiers), choices](const std::string& file) {
        return SceneOptions{choices.scene, choices.packing.value_or(config.settings(file, tier).scene.packing)};
    };
    MeshJob job{.scene_for = scene_for,
                .devices = choices.devices.empty() ? devices_of(tiers) : project.devices(choices.devices),
                .advise = choices.advise};
    for (const Tier& tier : tiers) job.textures.tiers.push_back(texture_tier(config, tier));
    return job;
}

}  // namespace drawcost::inline jobs
