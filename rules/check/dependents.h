#pragma once

#include <span>
#include <string>
#include <vector>

#include "rules/check/project_tree.h"

namespace drawcost {

/// The names in quotes or angle brackets on a shader's preprocessor lines, whichever `#if` they are under.
[[nodiscard]] std::vector<std::string_view> names_included_by(std::string_view text);

/// Those of `all` that may bring in a `changed` file: as an include at any depth, a prelude, a model's buffer or
/// texture, or an engine's import file. It goes by file names and compiles nothing, so it may list too many.
[[nodiscard]] std::vector<ProjectFile> possible_dependents(std::span<const std::string> changed,
                                                           std::span<const ProjectFile> all, const Snapshot& files);

/// Those of `headers` whose name is in no include line of `all`, and in no prelude of their project.
[[nodiscard]] std::vector<ProjectFile> never_included(std::vector<ProjectFile> headers,
                                                      std::span<const ProjectFile> all, const Snapshot& files);

/// The strings in a TOML value at any depth: those under `key`, or all of them.
[[nodiscard]] std::vector<std::string> strings_in(const TomlValue& value, std::string_view key = {});

}  // namespace drawcost
