// An engine's own scene, as a frame.
#pragma once

#include <string>
#include <vector>

#include "estimator/asset/image/texture_settings.h"
#include "estimator/import/frame_file/frame_import.h"

namespace drawcost::inline levels {

struct LevelRequest {
    std::string path;
    const FileSource& files;
    FrameAssets& assets;
    const TextureSettings& target;  ///< With the platform, and the engine's settings for it.
    std::vector<std::string> defines;
    std::string camera;  ///< By the name of its node; empty for the one that the game starts with.
};

/// By its name.
[[nodiscard]] bool is_level_file(const std::string& path);

/// What cannot be priced is an omission among the frame's assumptions. Throws InputError.
[[nodiscard]] FrameDescription read_level(const LevelRequest& request);

/// The meshes that a scene or a resource defines or multiplies itself, without the scenes and models that it brings in.
/// Throws InputError.
[[nodiscard]] Scene read_own_geometry(const std::string& path, const FileSource& files);

}  // namespace drawcost::inline levels
