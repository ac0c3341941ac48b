#pragma once

#include "estimator/asset/shader/shader_module.h"

namespace drawcost::inline shader_import {

/// Turns the tensors of SPV_ARM_tensors into storage images, and says so among the module's assumptions.
void replace_tensors(ShaderModule& module);

}  // namespace drawcost::inline shader_import
