#pragma once

#include <set>
#include <string>

#include "estimator/import/engine/project.h"
#include "estimator/import/engine/value.h"

namespace drawcost::unity {

/// How a project draws on one platform, at one quality level.
struct Pipeline {
    EngineProject project;
    std::string platform;
    Value player;
    Value quality;
    std::string asset_path;  ///< Of the render pipeline asset. Empty for the built-in pipeline.
    Value asset;

    Pipeline(EngineProject around, std::string target, const EngineSettings& given, const FileSource& files);

    [[nodiscard]] bool is_scriptable() const { return !asset_path.empty(); }
    [[nodiscard]] bool is_mobile() const { return platform != "standalone" && platform != "switch"; }
    [[nodiscard]] bool is_linear() const { return player["m_ActiveColorSpace"].flag(true); }
    /// Whether OpenGL ES is the first API that the game tries.
    [[nodiscard]] bool prefers_gles() const;
    /// Zero when the sun casts no shadow.
    [[nodiscard]] int shadow_cascades() const;
    [[nodiscard]] bool has_soft_shadows() const;
    /// How many lights beside the sun may shade an object's pixels.
    [[nodiscard]] int pixel_lights() const;

    /// The keywords that the pipeline turns on in a scene that has these.
    [[nodiscard]] std::set<std::string> keywords(bool has_shadows, bool has_other_lights) const;
};

/// Such as "2022.3.16f1". Empty outside a project.
[[nodiscard]] std::string editor_version(const EngineProject& project, const FileSource& files);
/// UNITY_PATH, and where Unity Hub installs editors.
[[nodiscard]] std::vector<std::string> editor_homes();
/// The data folder of that editor, in one of those. Empty when it is not there.
[[nodiscard]] std::string editor_data_folder(const std::string& version, const FileSource& files);

}  // namespace drawcost::unity
