#pragma once

// Paths as files name them, on whichever system those were saved. Nothing here asks the disk.

#include <string>
#include <string_view>

namespace drawcost {

[[nodiscard]] std::string with_forward_slashes(std::string path);

/// Without "./" and "x/..", so that one file has one name.
[[nodiscard]] std::string normal_path(const std::string& path);

/// The path of `reference`, which is relative to `folder` and may use either kind of slash.
[[nodiscard]] std::string path_under(const std::string& folder, std::string_view reference);
/// Likewise, relative to the folder of `file`.
[[nodiscard]] std::string path_beside(const std::string& file, std::string_view reference);

/// Whether it starts with two slashes of either kind, with which Windows names other machines, devices and pipes.
[[nodiscard]] bool is_network_path(std::string_view reference);

}  // namespace drawcost
