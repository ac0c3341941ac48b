#pragma once

// Which files are shaders, in any language.

#include <string>
#include <string_view>

namespace drawcost::inline shader_import {

enum class ShaderName {
    no,
    maybe,  ///< Other things have the extension too, such as PostScript's .ps.
    yes
};

[[nodiscard]] ShaderName shader_name(const std::string& path);
/// Whether the extension is one for files that are only included.
[[nodiscard]] bool is_header(const std::string& path);
/// Settles a `maybe`.
[[nodiscard]] bool holds_shader(const std::string& path, std::string_view content);

}  // namespace drawcost::inline shader_import
