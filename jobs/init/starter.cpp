#include "jobs/init/starter.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/files/path.h"
#include "base/text/names.h"
#include "estimator/estimate/art/engine_files.h"
#include "jobs/check/commit/dependents.h"
#include "jobs/check/coverage.h"

namespace drawcost::inline jobs {
namespace {

constexpr std::array<std::string_view, 11> foreign_names{"third_party", "third-party",   "thirdparty",   "3rdparty",
                                                         "external",    "vendor",        "node_modules", "doc",
                                                         "docs",        "documentation", "screenshots"};

void add_once(std::vector<std::string>& list, const std::string& item) {
    if (std::ranges::count(list, item) == 0) list.push_back(item);
}

std::string foreign_folder_of(const std::string& path) {
    for (const std::string_view step : split(folder_prefix(path), '/'))
        if (std::ranges::count(foreign_names, lower_case(step)) > 0) return std::string(step) + '/';
    return {};
}

/// Adds the folder that holds an include which is not beside its includer, when only one does.
void find_include_folder(std::string_view name, const std::multimap<std::string, std::string>& by_file_name,
                         std::vector<std::string>& folders) {
    const std::string ending = fmt::format("/{}", name);
    std::vector<std::string> found;
    const auto [first, last] = by_file_name.equal_range(std::string(last_part(name)));
    for (auto entry = first; entry != last; ++entry) {
        const std::string path = "./" + entry->second;
        if (path.ends_with(ending)) found.push_back(normal_path(path.substr(0, path.size() - ending.size())));
    }
    if (found.size() == 1) add_once(folders, found.front());
}

std::string toml_string(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        result += byte < 0x20 || byte == 0x7F || letter == '"' || letter == '\\' ? fmt::format("\\u{:04x}", byte)
                                                                                 : std::string(1, letter);
    }
    return result + '"';
}

/// The key with its values, or else a comment with an example.
std::string list_line(std::string_view key, const std::vector<std::string>& values, std::string_view example) {
    if (values.empty()) return fmt::format("# {} = [{}]\n", key, toml_string(example));
    std::string items;
    for (const std::string& value : values) items += (items.empty() ? "" : ", ") + toml_string(value);
    return fmt::format("{} = [{}]\n", key, items);
}

/// "low" for "phone-low" and "phone-low-2025", unless `config` has that tier already.
std::string tier_name_for(const std::string& preset, std::string_view config) {
    const std::vector<std::string_view> words = split(preset, '-');
    if (words.size() < 2 || words[0] != "phone") return preset;
    return config.find(fmt::format("[tiers.{}]", words[1])) == std::string_view::npos ? std::string(words[1]) : preset;
}

}  // namespace

ProjectSurvey survey_project(const std::string& folder, ProjectTree& tree) {
    ProjectSurvey survey{.engine = survey_engine(folder, tree.files())};
    std::multimap<std::string, std::string> by_file_name;
    std::vector<std::string> shaders;
    for (const ProjectFile& file : tree.list(folder)) {
        const std::string own = relative_path(absolute_path(file.path), absolute_path(folder));
        by_file_name.emplace(last_part(own), own);
        if (is_level(file.path, tree.files())) ++survey.counts[AssetKind::frame];
        const std::optional<AssetKind> kind = kind_by_content(file.path, tree.files());
        if (!kind || (kind == AssetKind::other && is_project_resource(file.path, tree.files()))) continue;
        if (use_of_file(file.path, tree.files()).shipping != Shipping::ships) continue;
        // What an engine ships is the game's, whatever its folder is called.
        if (const std::string foreign = foreign_folder_of(own); !foreign.empty() && !survey.engine.knows_what_ships()) {
            add_once(survey.foreign_folders, foreign);
            continue;
        }
        ++survey.counts[*kind];
        if (kind == AssetKind::shader && tree.files().exists(file.path)) shaders.push_back(file.path);
        if (kind == AssetKind::frame) survey.frames.push_back(own);
    }
    if (survey.engine.knows_what_ships()) return survey;  // The engine finds its own includes.
    for (const std::string& shader : shaders) {
        const std::string source = tree.files().text_or_nothing(shader);
        for (const std::string_view name : names_included_by(source))
            if (!tree.files().exists(path_beside(shader, name)))
                find_include_folder(name, by_file_name, survey.include_folders);
    }
    return survey;
}

std::string starter_config(const ProjectSurvey& survey, const std::vector<std::string>& presets) {
    std::string text = "# What `drawcost check` holds this project to. `drawcost explain` lists the rules.\n\n";
    text +=
        "# Left out, besides what .gitignore ignores.\n" + list_line("exclude", survey.foreign_folders, "concept-art/");
    text += "\n# Scenes and frame files to estimate as whole frames.\n" +
            list_line("frames", survey.frames, "levels/arena.glb");
    if (survey.counts.contains(AssetKind::shader))
        text += "\n[shaders]\n" + list_line("include", survey.include_folders, "shaders/include") +
                list_line("variants", {}, "FOG");

    text +=
        "\n# A tier's budgets follow from its devices, resolution and frame rate. Its own keys come before its "
        "preset's.\n";
    const std::vector<std::string> phones{"phone-low-2025", "phone-mid-2025", "phone-high-2025"};
    std::size_t rank = 0;
    for (const std::string& given : presets.empty() ? phones : presets) {
        const std::string preset = lower_case(given);
        const std::string name = tier_name_for(preset, text);
        const bool is_bare = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
        text += fmt::format("[tiers.{}]\npreset = {}\n", is_bare ? name : toml_string(name), toml_string(preset));
        const std::vector<std::string>& levels = survey.engine.quality_levels;
        if (presets.empty() && !levels.empty())
            text += fmt::format("engine = {{ quality = {} }}\n",
                                toml_string(levels[rank * (levels.size() - 1) / (phones.size() - 1)]));
        if (rank == 0 && survey.engine.engine == Engine::godot)
            text += "# engine = { \"rendering/scaling_3d/scale\" = 0.75 }  # what a script sets for this tier\n";
        if (rank++ == 0)
            text +=
                "# devices = [\"Galaxy A16\"]  # from `drawcost list devices`\n# resolution = \"1280x720\"\n# fps = "
                "30\n"
                "# defines = { QUALITY = 0 }\n# textures = { format = \"astc-8x8\", max_size = 512 }\n";
        text += '\n';
    }
    return text +
           "# Budgets and severities can differ by path.\n# [[overrides]]\n# paths = [\"props/\"]\n"
           "# budgets = { model_triangles = 5000 }\n# rules = { missing-lods = \"off\" }\n";
}

}  // namespace drawcost::inline jobs
