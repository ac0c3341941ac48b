#pragma once

// The files that a model names: buffers, textures and material libraries.

#include <string>
#include <string_view>

namespace drawcost {

/// Whether it starts with a scheme such as "https:". A drive letter is not one.
[[nodiscard]] bool is_url(std::string_view reference);

/// A path as a URI, and back.
[[nodiscard]] std::string escape_uri(std::string_view path);
[[nodiscard]] std::string unescape_uri(std::string_view uri);

}  // namespace drawcost
