#pragma once

#include <string>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/asset/engine.h"

namespace drawcost::inline jobs {

/// What `drawcost init` sees of a project's engine.
struct EngineSurvey {
    Engine engine = Engine::none;
    std::string note;                         ///< What is read of it, for people. Empty when no engine is known.
    std::vector<std::string> quality_levels;  ///< Unity's for Android, from the lowest.

    [[nodiscard]] bool knows_what_ships() const { return engine == Engine::godot || engine == Engine::unity; }
};

[[nodiscard]] EngineSurvey survey_engine(const std::string& folder, const FileSource& files);

}  // namespace drawcost::inline jobs
