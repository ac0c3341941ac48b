#include "rules/frame_setup.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "models/base/names.h"

#include "models/catalog.h"

namespace drawcost {

FrameOptions frame_options(const Tier& tier, const Settings& settings, FrameOptions options) {
    const ShaderImportOptions& shader = settings.shader;
    options.tier = tier.name;
    options.defines.insert(options.defines.begin(), shader.defines.begin(), shader.defines.end());
    options.include_folders.insert(options.include_folders.end(), shader.include_folders.begin(),
                                   shader.include_folders.end());
    options.textures = settings.textures;
    options.scenes = settings.scene;
    return options;
}

std::vector<const Device*> frame_devices(const Frame& frame, const Tier& tier, const Catalog& catalog) {
    if (frame.devices.empty()) return tier.devices;
    std::vector<const Device*> devices;
    devices.reserve(frame.devices.size());
    for (const std::string& name : frame.devices) devices.push_back(&catalog.device(name, {frame.file}));
    return devices;
}

FrameTarget frame_target(const Target& target) {
    return {&target.device, target.tier.resolution, {target.tier.fps, target.clock_share(), target.bandwidth()}};
}

void refuse_unknown_tiers(const FrameOutline& outline, std::span<const Tier> tiers) {
    std::vector<std::string_view> names(tiers.size());
    std::ranges::transform(tiers, names.begin(), &Tier::name);
    for (const auto& [name, where] : outline.tiers) std::ignore = index_of_name("tier", name, names, where);
}

std::vector<FrameVariant> frame_variants(const std::string& path, const FileSource& files, const Config& config,
                                         const Tier& tier, const FrameOptions& options) {
    if (tier.devices.empty() || !path.ends_with(".toml")) return {};
    Settings settings = config.settings(path, tier);
    const std::vector<std::string> own = settings.shader.defines;
    std::set<std::vector<std::string>> tried{own};
    std::vector<FrameVariant> variants;
    for (const Tier& other : config.tiers) {
        settings.shader.defines = config.settings(path, other).shader.defines;
        if (!tried.insert(settings.shader.defines).second) continue;
        std::string name;
        for (const std::string& define : settings.shader.defines)
            if (std::ranges::count(own, define) == 0) name += define + ' ';
        name += name.empty() ? "the defines of tier " + other.name : "as in tier " + other.name;
        try {
            variants.push_back({name, read_frame(path, files, frame_options(tier, settings, options))});
        } catch (const InputError&) {
            // This tier's shaders need not compile with another's defines, and then there is no such variant.
            continue;
        }
    }
    return variants;
}

}  // namespace drawcost
