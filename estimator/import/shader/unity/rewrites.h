#pragma once

#include "estimator/import/shader/text/token.h"

namespace drawcost::unity {

/// Rewrites what Unity's compiler reads and glslang does not.
void respell_for_glslang(Code& code);

}  // namespace drawcost::unity
