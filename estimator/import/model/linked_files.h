#pragma once

// The files that a model names: buffers, textures and material libraries.

#include <optional>
#include <string>
#include <string_view>

#include "estimator/platform/file_source.h"

namespace drawcost {

/// Whether it starts with a scheme such as "https:". A drive letter is not one.
[[nodiscard]] bool is_url(std::string_view reference);

/// `path` if it exists, or else the file whose path differs only in letter case, as Windows and macOS would find it.
[[nodiscard]] std::optional<std::string> find_in_any_case(const std::string& path, const FileSource& files);

/// A path as a URI, and back.
[[nodiscard]] std::string escape_uri(std::string_view path);
[[nodiscard]] std::string unescape_uri(std::string_view uri);

}  // namespace drawcost
