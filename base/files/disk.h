#pragma once

// What the disk says of a path. A file's content comes through a FileSource.

#include <string>

namespace drawcost::inline base {

[[nodiscard]] bool is_folder(const std::string& path);
[[nodiscard]] bool is_link(const std::string& path);
[[nodiscard]] bool is_same_file(const std::string& a, const std::string& b);
/// The same for every way to name a file, which need not exist.
[[nodiscard]] std::string canonical_path(const std::string& path);
/// The top of the git repository that holds `path`, or empty. It is absolute.
[[nodiscard]] std::string repository_of(const std::string& path);

/// With those above it. Throws InputError.
void make_folder(const std::string& folder);

}  // namespace drawcost::inline base
