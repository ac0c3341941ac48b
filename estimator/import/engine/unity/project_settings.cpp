#include "estimator/import/engine/unity/project_settings.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text/names.h"
#include "estimator/import/engine/unity/serialized_file.h"
#include "estimator/import/engine/unity/yaml.h"

namespace drawcost::unity {

Value project_settings(const EngineProject& project, std::string_view name, const FileSource& files) {
    const std::string path = project.path_of(fmt::format("ProjectSettings/{}.asset", name));
    if (project.engine != Engine::unity || !files.exists(path)) return {};
    const FileData file = files.read(path);
    if (is_serialized_file(file.text())) return {};
    return std::move(read_objects(file).front().fields);
}

std::string platform_named(std::string_view build_target) {
    std::string name = lower_case(build_target);
    if (name == "iphone") return "ios";
    if (name == "nintendo switch") return "switch";
    return name == "defaulttextureplatform" ? "" : name;
}

std::vector<const Value*> quality_levels(const Value& quality_settings, const std::string& platform) {
    std::vector<const Value*> levels;
    for (const Value& level : quality_settings["m_QualitySettings"].items)
        if (std::ranges::none_of(level["excludedTargetPlatforms"].items,
                                 [&](const Value& target) { return platform_named(target.text) == platform; }))
            levels.push_back(&level);
    return levels;
}

Value quality_level(const EngineProject& project, const std::string& platform, const EngineSettings& given,
                    const FileSource& files) {
    const Value settings = project_settings(project, "QualitySettings", files);
    const Value& levels = settings["m_QualitySettings"];
    if (const auto wanted = given.find("quality"); wanted != given.end() && !levels.items.empty()) {
        std::vector<std::string_view> names;
        names.reserve(levels.items.size());
        for (const Value& level : levels.items) names.push_back(level["name"].text);
        return levels.items[index_of_name("quality level", wanted->second, names,
                                          {project.path_of("ProjectSettings/QualitySettings.asset")})];
    }
    int index = settings["m_CurrentQuality"].integer();
    const Value& defaults = settings["m_PerPlatformDefaultQuality"];
    for (std::size_t i = 0; i < defaults.keys.size(); ++i)
        if (platform_named(defaults.keys[i]) == platform) index = defaults.item(i).integer();
    return levels.item(std::min(static_cast<std::size_t>(std::max(index, 0)), levels.items.size() - 1));
}

}  // namespace drawcost::unity
