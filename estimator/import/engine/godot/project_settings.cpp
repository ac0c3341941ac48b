#include "estimator/import/engine/godot/project_settings.h"

#include <fmt/format.h>

#include "estimator/import/engine/godot/text_format.h"

namespace drawcost::godot {

ProjectSettings::ProjectSettings(const EngineProject& project, const std::string& platform, const EngineSettings& given,
                                 const FileSource& files)
    : path_(project.path_of("project.godot")), features_{platform} {
    if (platform == "android" || platform == "ios") features_.emplace_back("mobile");
    if (platform == "standalone") features_.emplace_back("pc");
    if (platform == "webgl") features_.emplace_back("web");
    for (const auto& [name, text] : given) given_.add(name, Value::of_text(text));
    if (project.engine != Engine::godot) return;
    values_ = read_settings_file(files.read(path_));
    if (const std::string more = project.path_of("override.cfg"); files.exists(more)) {
        Value overrides = read_settings_file(files.read(more));
        for (std::size_t i = 0; i < overrides.items.size(); ++i)
            values_.add(overrides.keys[i], std::move(overrides.items[i])).line = 0;
    }
}

const Value& ProjectSettings::override_of(const std::string& name) const {
    for (const std::string& feature : features_)
        if (const Value& value = values_[fmt::format("{}.{}", name, feature)]; value && !given_[name]) return value;
    return given_[name];
}

const Value& ProjectSettings::operator[](const std::string& name) const {
    const Value& value = override_of(name);
    return value ? value : values_[name];
}

int ProjectSettings::integer(const std::string& name, int usual, int on_phones) const {
    return is_mobile() ? override_of(name).integer(on_phones) : (*this)[name].integer(usual);
}

std::string ProjectSettings::rendering_method() const {
    const std::string name = "rendering/renderer/rendering_method";
    if (const Value& method = override_of(name)) return method.text;
    if (std::ranges::count(features_, "web") > 0) return "gl_compatibility";
    if (is_mobile()) return "mobile";
    return values_[name] ? values_[name].text : "forward_plus";
}

}  // namespace drawcost::godot
