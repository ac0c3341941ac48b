#pragma once

#include <vector>

#include "estimator/asset/assumption.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// Rewrites what DXC and FXC accept, and glslang does not, as something of the same cost.
void replace_dxc_features(Code& code, std::vector<Assumption>& assumptions);

}  // namespace drawcost::inline shader_import
