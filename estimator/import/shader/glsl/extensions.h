#pragma once

#include <string_view>
#include <vector>

#include "estimator/asset/assumption.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// Whether `replace_extensions` stands in for the extension, so that the compiler need not hear of it.
[[nodiscard]] bool is_replaced_extension(std::string_view name);

/// Rewrites framebuffer fetch, pixel local storage, external samplers and multiview as plain GLSL. What a shader
/// reads from the tile becomes an input whose name starts with `drawcost_color_buffer`, declared with `input_keyword`.
void replace_extensions(Code& code, std::string_view input_keyword, std::vector<Assumption>& assumptions);

}  // namespace drawcost::inline shader_import
