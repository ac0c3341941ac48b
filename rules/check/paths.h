#pragma once

#include <span>
#include <string>
#include <string_view>

namespace drawcost {

[[nodiscard]] std::string in_folder(const std::string& folder, std::string_view name);
/// The last part, after either kind of slash, in lower case.
[[nodiscard]] std::string file_name(std::string_view path);
/// The same, up to its first dot.
[[nodiscard]] std::string file_stem(std::string_view path);
/// Absolute, with no "." or "..", and no slash at the end.
[[nodiscard]] std::string absolute_path(const std::string& path);
/// Whether `path` is `folder` or lies below it. Both are absolute.
[[nodiscard]] bool lies_in(const std::string& path, const std::string& folder);
[[nodiscard]] bool lies_in_any(const std::string& path, std::span<const std::string> folders);
[[nodiscard]] bool is_folder(const std::string& path);
/// The top of the git repository that holds `folder`, or empty. It is absolute.
[[nodiscard]] std::string repository_of(const std::string& folder);

}  // namespace drawcost
