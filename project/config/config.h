#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/toml_value.h"
#include "estimator/asset/model/scene_options.h"
#include "estimator/import/shader/shader_file.h"
#include "project/config/path_patterns.h"
#include "rules/facts/tier.h"
#include "rules/severity.h"

namespace drawcost::inline models {
class Catalog;
}  // namespace drawcost::inline models

namespace drawcost::inline base {
class FileSource;
}  // namespace drawcost::inline base

namespace drawcost::inline projects {

inline constexpr std::string_view config_file_name = "drawcost.toml";
inline constexpr std::string_view baseline_file_name = "drawcost-baseline.json";

/// A drawcost.toml that is parsed but not yet understood. Its model folders come first, since its tiers name devices.
struct ConfigFile {
    std::string path;  ///< Empty when there is no file.
    TomlValue root;

    /// The nearest file in the folder of `start` or above it, or else an empty one.
    [[nodiscard]] static ConfigFile nearest(const std::string& start, const FileSource& files);
    /// A path that the file gives, as seen from the working folder.
    [[nodiscard]] std::string resolve(const std::string& relative) const;
    [[nodiscard]] std::vector<std::string> model_folders() const;
    /// Whether it has a key, outside its tiers, that may change how a shader is compiled.
    [[nodiscard]] bool has_shader_settings() const;
};

/// How one file is read and judged on one tier.
struct Settings {
    ShaderImportOptions shader;             ///< With the tier's defines.
    std::map<std::string, double> assumed;  ///< Uniform values.
    SceneOptions scene;
    std::optional<TextureUse> texture_use;
    TextureSettings textures;
    Budgets budgets;
    std::map<std::string, Severity, std::less<>> severities;  ///< By rule, where they differ from the rule's own.
};

/// An `[[overrides]]` entry.
struct Override {
    PathPatterns paths;
    std::vector<std::string> tiers;  ///< Empty for all.
    TomlValue table;
};

/// What drawcost.toml says.
struct Config {
    ConfigFile file;
    std::string folder;       ///< The project's, absolute: the file's, or else the working folder.
    std::vector<Tier> tiers;  ///< In file order; the built-in low, mid and high when the file has none.
    std::map<std::string, Settings> tier_settings;  ///< Before any override.
    std::vector<Override> overrides;
    PathPatterns exclude;
    std::vector<std::string> frames;  ///< As seen from the working folder, as is the baseline.
    std::string baseline;
    bool names_baseline = false;  ///< So it must exist.
    double tolerance = 0.05;
    std::string working_folder;
    std::string shared_settings_text;  ///< The part of `settings_text` that is the same for every path.

    /// A path from the working folder, as seen from the project's, with forward slashes.
    [[nodiscard]] std::string project_path(const std::string& path) const;
    /// `path` is as seen from the working folder. A tier with no name gets only what holds for all tiers.
    [[nodiscard]] Settings settings(const std::string& path, const Tier& tier) const;
    /// All that the file says of `path`, whatever its comments and layout. It changes whenever `settings` does.
    [[nodiscard]] std::string settings_text(const std::string& path) const;
};

/// Throws InputError with the line of the first fault.
[[nodiscard]] Config read_config(const ConfigFile& file, const Catalog& catalog);

}  // namespace drawcost::inline projects
