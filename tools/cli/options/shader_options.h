#pragma once

#include "estimator/estimate/shader/price_shader_files.h"
#include "tools/cli/command.h"

namespace drawcost::inline cli {

/// How shaders are read and priced: -I, -D, --api, --spec, --assume and the like.
void declare_shader_options(Options& options, ShaderJob& job);

}  // namespace drawcost::inline cli
