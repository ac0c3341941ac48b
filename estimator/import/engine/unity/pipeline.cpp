#include "estimator/import/engine/unity/pipeline.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/files/path.h"
#include "base/process/os.h"
#include "base/text/names.h"
#include "estimator/import/engine/unity/material.h"
#include "estimator/import/engine/unity/project_settings.h"
#include "estimator/import/engine/unity/yaml.h"

namespace drawcost::unity {

Pipeline::Pipeline(EngineProject around, std::string target, const EngineSettings& given, const FileSource& files)
    : project(std::move(around)), platform(std::move(target)) {
    if (project.engine != Engine::unity) return;
    player = project_settings(project, "ProjectSettings", files);
    quality = quality_level(project, platform, given, files);
    asset_path = file_named_by(quality["customRenderPipeline"], project, files);
    if (asset_path.empty())
        asset_path = file_named_by(project_settings(project, "GraphicsSettings", files)["m_CustomRenderPipeline"],
                                   project, files);
    if (asset_path.empty()) return;
    for (Object& object : read_objects(files.read(asset_path)))
        if (object.id == "11400000") asset = std::move(object.fields);
}

bool Pipeline::prefers_gles() const {
    // The list is of little-endian numbers in hexadecimal, where Vulkan is 0x15.
    for (const Value& target : player["m_BuildTargetGraphicsAPIs"].items)
        if (platform == "android" && target["m_BuildTarget"].text == "AndroidPlayer")
            return !target["m_Automatic"].flag() && !target["m_APIs"].text.starts_with("15");
    return platform == "webgl" || platform == "web";
}

int Pipeline::shadow_cascades() const {
    constexpr int most = 4;
    // The built-in pipeline has no cascades on phones.
    if (!is_scriptable()) {
        if (!quality["shadows"].flag()) return 0;
        return is_mobile() ? 1 : std::clamp(quality["shadowCascades"].integer(1), 1, most);
    }
    if (!asset["m_MainLightShadowsSupported"].flag() || !asset["m_MainLightRenderingMode"].flag(true)) return 0;
    return std::clamp(asset["m_ShadowCascadeCount"].integer(asset["m_ShadowCascades"].integer() * 2), 1, most);
}

bool Pipeline::has_soft_shadows() const {
    return is_scriptable() ? asset["m_SoftShadowsSupported"].flag() : quality["shadows"].integer() == 2;
}

int Pipeline::pixel_lights() const {
    if (!is_scriptable()) return std::max(quality["pixelLightCount"].integer(1) - 1, 0);
    return asset["m_AdditionalLightsRenderingMode"].integer() == 1
               ? asset["m_AdditionalLightsPerObjectLimit"].integer(4)
               : 0;
}

std::set<std::string> Pipeline::keywords(bool has_shadows, bool has_other_lights) const {
    std::set<std::string> on;
    const auto add_if = [&](bool condition, const char* keyword) {
        if (condition) on.insert(keyword);
    };
    const int cascades = has_shadows ? shadow_cascades() : 0;
    if (!is_scriptable()) {
        on = {"DIRECTIONAL", "LIGHTPROBE_SH", "SHADOWS_DEPTH"};
        add_if(cascades > 0, "SHADOWS_SCREEN");
        return on;
    }
    const int other_lights = has_other_lights ? asset["m_AdditionalLightsRenderingMode"].integer() : 0;
    add_if(cascades > 0, "_MAIN_LIGHT_SHADOWS");
    add_if(cascades > 1, "_MAIN_LIGHT_SHADOWS_CASCADE");
    add_if(cascades > 0 && has_soft_shadows(), "_SHADOWS_SOFT");
    add_if(other_lights == 1, "_ADDITIONAL_LIGHTS");
    add_if(other_lights == 2, "_ADDITIONAL_LIGHTS_VERTEX");
    add_if(other_lights == 1 && has_shadows && asset["m_AdditionalLightShadowsSupported"].flag(),
           "_ADDITIONAL_LIGHT_SHADOWS");
    add_if(asset["m_ReflectionProbeBlending"].flag(), "_REFLECTION_PROBE_BLENDING");
    add_if(asset["m_ReflectionProbeBoxProjection"].flag(), "_REFLECTION_PROBE_BOX_PROJECTION");
    add_if(asset["m_SupportsLightLayers"].flag(), "_LIGHT_LAYERS");
    const int harmonics = asset["m_ShEvalMode"].integer();
    add_if(harmonics == 1 || (harmonics == 0 && is_mobile()), "EVALUATE_SH_VERTEX");
    add_if(harmonics == 2, "EVALUATE_SH_MIXED");
    return on;
}

std::string editor_version(const EngineProject& project, const FileSource& files) {
    const std::string path = project.path_of("ProjectSettings/ProjectVersion.txt");
    if (project.engine != Engine::unity || !files.exists(path)) return {};
    return read_yaml(path, files.read(path).text())["m_EditorVersion"].text;
}

std::vector<std::string> editor_homes() {
    std::vector<std::string> homes{"/Applications/Unity/Hub/Editor"};
    for (const char* name : {"ProgramFiles", "HOME", "UNITY_PATH"})
        if (const std::string folder = with_forward_slashes(environment_variable(name)); !folder.empty())
            homes.insert(homes.begin(), name == std::string_view("UNITY_PATH") ? folder : folder + "/Unity/Hub/Editor");
    return homes;
}

std::string editor_data_folder(const std::string& version, const FileSource& files) {
    // The version comes from the project, and must not lead out of these folders.
    const bool is_name = version.find_first_of("/\\") == std::string::npos && !version.starts_with('.');
    for (const std::string& home : editor_homes())
        for (const std::string& install : {home, is_name ? in_folder(home, version) : home})
            for (const char* data : {"Editor/Data", "Unity.app/Contents"})
                if (files.exists(in_folder(install, data))) return in_folder(install, data);
    return {};
}

}  // namespace drawcost::unity
