#include "rules/frame_setup.h"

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

FrameTarget frame_target(const Target& target) {
    return {&target.device, target.tier.resolution, {target.tier.fps, target.clock_share(), target.bandwidth()}};
}

}  // namespace drawcost
