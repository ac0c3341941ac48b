#pragma once

// A path is a UTF-8 string with forward slashes, and only the functions here take one apart or put one together.
// They do not ask the disk; disk.h does. On Windows an absolute one starts with "C:/" or "//server/share/".

#include <span>
#include <string>
#include <string_view>

namespace drawcost::inline base {

/// What follows the last slash. A backslash counts too, since files name each other as their authors' systems do.
[[nodiscard]] std::string_view last_part(std::string_view path);
/// All before the last part, with its slash.
[[nodiscard]] std::string_view folder_prefix(std::string_view path);
/// Empty for a bare name, and the root for the root.
[[nodiscard]] std::string folder_of(const std::string& path);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::string& path);
/// `extensions` is as " .png .jpg ", in lower case. Two spaces in a row stand for none.
[[nodiscard]] bool has_extension(const std::string& path, std::string_view extensions);
[[nodiscard]] std::string_view without_extension(std::string_view path);
/// The last part in lower case, for comparing names as Windows does.
[[nodiscard]] std::string file_name(std::string_view path);
/// The same, up to its first dot.
[[nodiscard]] std::string file_stem(std::string_view path);

[[nodiscard]] std::string with_forward_slashes(std::string path);
/// Without "./" and "x/..", so that one file has one name.
[[nodiscard]] std::string normal_path(const std::string& path);
/// Absolute and normal, with no slash at the end. A relative path starts from `folder`, or from the working folder.
[[nodiscard]] std::string absolute_path(const std::string& path);
[[nodiscard]] std::string absolute_path(const std::string& path, const std::string& folder);
/// The way from `folder` to `path`. Both are absolute. On another drive it is `path` itself.
[[nodiscard]] std::string relative_path(const std::string& path, const std::string& folder);

/// The two as they are, with one slash between.
[[nodiscard]] std::string in_folder(const std::string& folder, std::string_view name);
/// The normal path of `reference`, which is relative to `folder` and may use either kind of slash.
[[nodiscard]] std::string path_under(const std::string& folder, std::string_view reference);
/// Likewise, relative to the folder of `file`.
[[nodiscard]] std::string path_beside(const std::string& file, std::string_view reference);

/// Empty for a relative path.
[[nodiscard]] std::string_view root_of(std::string_view path);
[[nodiscard]] bool is_absolute_path(std::string_view path);
[[nodiscard]] bool is_root_folder(const std::string& absolute);
/// Whether it starts as "C:/" does. Files that were saved on Windows have such paths on any system.
[[nodiscard]] bool has_drive_letter(std::string_view reference);
/// Whether it starts with two slashes of either kind, with which Windows names other machines, devices and pipes.
[[nodiscard]] bool is_network_path(std::string_view reference);
/// Whether `path` is `folder` or lies below it. Both are absolute.
[[nodiscard]] bool lies_in(const std::string& path, const std::string& folder);
[[nodiscard]] bool lies_in_any(const std::string& path, std::span<const std::string> folders);

}  // namespace drawcost::inline base
