#pragma once

#include <map>
#include <string>
#include <vector>

#include "jobs/check/report.h"
#include "jobs/init/engine_survey.h"
#include "project/files/project_tree.h"

namespace drawcost::inline jobs {

/// What `drawcost init` sees in a folder. Paths are relative to it.
struct ProjectSurvey {
    std::map<AssetKind, std::size_t> counts;
    std::vector<std::string> foreign_folders;  ///< By their names, they hold what the game does not ship.
    std::vector<std::string> include_folders;  ///< Those that make the shaders' includes resolve.
    std::vector<std::string> frames;
    EngineSurvey engine;
};

[[nodiscard]] ProjectSurvey survey_project(const std::string& folder, ProjectTree& tree);

/// A short, commented drawcost.toml: a tier for each of `presets`, or else low, mid and high phones.
[[nodiscard]] std::string starter_config(const ProjectSurvey& survey, const std::vector<std::string>& presets);

}  // namespace drawcost::inline jobs
