#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "estimator/import/engine/project.h"
#include "estimator/import/engine/value.h"

namespace drawcost::godot {

/// project.godot as a game on one platform sees it.
class ProjectSettings {
public:
    /// `platform` is as in TextureSettings. `given` come before the file's own. Throws InputError.
    ProjectSettings(const EngineProject& project, const std::string& platform, const EngineSettings& given,
                    const FileSource& files);

    /// With the platform's override, such as "name.mobile", where there is one.
    [[nodiscard]] const Value& operator[](const std::string& name) const;
    /// For a setting that Godot itself overrides on phones, which hides a plain value there.
    [[nodiscard]] int integer(const std::string& name, int usual, int on_phones) const;
    [[nodiscard]] SourceLocation where(const std::string& name) const { return {path_, (*this)[name].line}; }

    [[nodiscard]] bool is_mobile() const { return std::ranges::count(features_, "mobile") > 0; }
    /// "mobile", "gl_compatibility" or "forward_plus".
    [[nodiscard]] std::string rendering_method() const;

private:
    [[nodiscard]] const Value& override_of(const std::string& name) const;

    std::string path_;
    std::vector<std::string> features_;
    Value values_;
    Value given_;
};

}  // namespace drawcost::godot
