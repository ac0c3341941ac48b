#pragma once

// Files that hold something that a GPU draws, in a form that drawcost does not read.

#include <string>
#include <string_view>

#include "project/files/snapshot.h"

namespace drawcost::inline projects {

/// By the name alone. For some names, such as a script's or an engine's resource, the content decides.
[[nodiscard]] bool may_be_unread_format(const std::string& path);
/// Whether it is a program's source, in which shaders may stand as strings.
[[nodiscard]] bool is_source_code(const std::string& path);
/// Whether it is of any of the other formats: an engine's or an art tool's.
[[nodiscard]] bool is_engine_file(const std::string& path);

/// What it is, to follow its name in a message. Empty for a file that is plainly no GPU asset.
[[nodiscard]] std::string_view unread_format_of(const std::string& path, const Snapshot& files);

}  // namespace drawcost::inline projects
