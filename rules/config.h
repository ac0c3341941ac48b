#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/toml_value.h"
#include "rules/tier.h"

namespace drawcost {

class Catalog;
class FileSource;

inline constexpr std::string_view config_file_name = "drawcost.toml";

/// A drawcost.toml that is parsed but not yet understood. Its model folders come first, since its tiers name devices.
struct ConfigFile {
    std::string path;  ///< Empty when there is no file.
    TomlValue root;

    /// The nearest file in the folder of `start` or above it, or else an empty one.
    [[nodiscard]] static ConfigFile nearest(const std::string& start, const FileSource& files);
    /// A path that the file gives, as seen from the working folder.
    [[nodiscard]] std::string resolve(const std::string& relative) const;
    [[nodiscard]] std::vector<std::string> model_folders() const;
};

/// What drawcost.toml says.
struct Config {
    std::vector<Tier> tiers;  ///< In file order; the built-in low, mid and high when the file has none.
};

/// Throws InputError with the line of the first fault.
[[nodiscard]] Config read_config(const ConfigFile& file, const Catalog& catalog);

}  // namespace drawcost
