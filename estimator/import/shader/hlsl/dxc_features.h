#pragma once

#include <vector>

#include "estimator/asset/assumption.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// Rewrites what DXC and FXC accept, and glslang does not, as something of the same cost.
void replace_dxc_features(Code& code, std::vector<Assumption>& assumptions);

/// Something valid that glslang cannot compile, such as `template`; empty when there is none.
[[nodiscard]] std::string_view feature_beyond_glslang(TokenSpan tokens);

}  // namespace drawcost::inline shader_import
