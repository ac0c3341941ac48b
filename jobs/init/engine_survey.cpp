#include "jobs/init/engine_survey.h"

#include <array>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "base/files/path.h"
#include "estimator/import/engine/unity/project_settings.h"
#include "estimator/import/engine/web.h"

namespace drawcost::inline jobs {
namespace {

std::string_view unread_engine(const std::string& folder, std::string_view manifest, const FileSource& files) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> marks{{{".uproject", "Unreal Engine"},
                                                                                  {".yyp", "GameMaker"},
                                                                                  {"game.project", "Defold"},
                                                                                  {".flaxproj", "Flax"},
                                                                                  {".cocos-project.json", "Cocos"}}};
    for (const FolderEntry& entry : files.entries_in(folder))
        for (const auto& [ending, engine] : marks)
            if (entry.name.ends_with(ending)) return engine;
    const std::string old_cocos = in_folder(folder, "project.json");
    return manifest.find("\"creator\"") != std::string_view::npos ||
                   files.texts_or_nothing({&old_cocos, 1}).front().find("cocos") != std::string::npos
               ? "Cocos"
               : "";
}

/// A repository often keeps its game one folder down.
EngineProject project_near(const std::string& folder, const FileSource& files) {
    EngineProject project = project_around(in_folder(folder, "drawcost.toml"), files);
    if (project.engine != Engine::none) return project;
    for (const FolderEntry& entry : files.entries_in(folder.empty() ? "." : folder)) {
        if (entry.kind != FolderEntry::Kind::folder || entry.name.starts_with('.')) continue;
        project = project_around(in_folder(in_folder(folder, entry.name), "drawcost.toml"), files);
        if (project.engine != Engine::none) break;
    }
    return project;
}

}  // namespace

EngineSurvey survey_engine(const std::string& folder, const FileSource& files) {
    const EngineProject project = project_near(folder, files);
    EngineSurvey survey{project.engine};
    const std::string path =
        project.engine == Engine::web ? project.path_of("package.json") : in_folder(folder, "package.json");
    const std::string manifest = files.texts_or_nothing({&path, 1}).front();
    if (project.engine == Engine::godot) {
        survey.note =
            "This is a Godot project. Its main scene and its levels are checked as frames, with the project's settings "
            "for phones.";
    } else if (project.engine == Engine::unity) {
        survey.note =
            "This is a Unity project. The scenes of its build are checked as frames, and each tier takes one of its "
            "quality levels.";
        const Value settings = unity::project_settings(project, "QualitySettings", files);
        for (const Value* level : unity::quality_levels(settings, "android"))
            survey.quality_levels.push_back((*level)["name"].text);
    } else if (project.engine == Engine::web) {
        survey.note = fmt::format(
            "This is a {} project. A browser uploads PNG, JPEG and WebP images uncompressed, so they are priced that "
            "way; KTX2 stays compressed.",
            web_library_in(manifest));
    } else if (const std::string_view engine = unread_engine(folder, manifest, files); !engine.empty()) {
        survey.note = fmt::format(
            "This is a project of {}, whose scenes and materials drawcost cannot read. Capture a frame with RenderDoc "
            "or apitrace, and give it to `drawcost frame`.",
            engine);
    }
    return survey;
}

}  // namespace drawcost::inline jobs
