#pragma once

#include <string_view>

#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// Whether it is one of the CGIncludes that come with the editor.
[[nodiscard]] bool is_unity_header(std::string_view name);

/// For an include that was not found. It is `unsupported` when the header comes with an engine, so that no project
/// holds it, and otherwise a fault.
[[nodiscard]] InputError missing_include_error(std::string_view name, const Token& at);

}  // namespace drawcost::inline shader_import
