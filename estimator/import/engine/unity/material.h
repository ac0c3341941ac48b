#pragma once

#include <map>
#include <set>
#include <string>

#include "estimator/import/engine/project.h"
#include "estimator/import/engine/value.h"

namespace drawcost::unity {

/// The file that a field's GUID names. Empty for none, and for Unity's own resources.
[[nodiscard]] std::string file_named_by(const Value& reference, const EngineProject& project, const FileSource& files);
[[nodiscard]] bool is_built_in(const Value& reference);

struct Material {
    std::string path;
    std::string name;
    Value shader;
    std::set<std::string> keywords;
    std::map<std::string, double> numbers;  ///< A colour's are under "_Color.x" and so on.
    std::map<std::string, Value> textures;  ///< Only the slots that are filled.
    std::set<std::string> disabled_passes;  ///< In lower case.
    int queue = -1;                         ///< Negative for the shader's.
    bool allows_instancing = false;

    [[nodiscard]] double number(const std::string& property, double fallback = 0) const;
};

/// With what a variant takes from its parents. Throws InputError.
[[nodiscard]] Material read_material(const std::string& path, const EngineProject& project, const FileSource& files);

}  // namespace drawcost::unity
