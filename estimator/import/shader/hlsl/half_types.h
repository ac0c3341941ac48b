#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "estimator/asset/assumption.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// Turns `half` and the other 16-bit types into their `min16` forms, and says how `half` was read.
void unify_half_types(Code& code, bool half_is_float, std::vector<Assumption>& assumptions);

/// By function, the variables declared with a 32-bit float type and never a 16-bit one. Globals are under "".
using FullPrecisionNames = std::map<std::string, std::set<std::string>>;
[[nodiscard]] FullPrecisionNames full_precision_names(TokenSpan tokens);

}  // namespace drawcost::inline shader_import
