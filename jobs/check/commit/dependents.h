#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/check/report.h"
#include "project/files/change_set.h"
#include "project/files/project_tree.h"

namespace drawcost::inline jobs {

/// The names in quotes or angle brackets on a shader's preprocessor lines, whichever `#if` they are under.
[[nodiscard]] std::vector<std::string_view> names_included_by(std::string_view text);

struct AssetFile {
    ProjectFile file;
    AssetKind kind = AssetKind::shader;
};

/// Whether an asset of this kind ever asks about a file such as those changed.
[[nodiscard]] bool may_depend_on(AssetKind kind, const ChangeSet& changed);

/// Those of `assets` that may bring in a changed file. It goes by file names and compiles nothing, so it lists too
/// many: what each asks for when it is checked decides. `all` has every file, for headers of any extension.
[[nodiscard]] std::vector<AssetFile> possible_dependents(const ChangeSet& changed, std::span<const AssetFile> assets,
                                                         std::span<const ProjectFile> all, const Snapshot& files);

/// The strings in a TOML value at any depth: those under `key`, or all of them.
[[nodiscard]] std::vector<std::string> strings_in(const TomlValue& value, std::string_view key = {});

}  // namespace drawcost::inline jobs
