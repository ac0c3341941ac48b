#pragma once

#include <vector>

#include "estimator/asset/shader_module.h"
#include "estimator/platform/file_source.h"

namespace drawcost::inline shader_import {

[[nodiscard]] bool starts_as_spirv(const FileData& file);

/// One module for each entry point of a stage that we price. Throws InputError when there is none.
[[nodiscard]] std::vector<ShaderModule> read_spirv(const FileData& file);

}  // namespace drawcost::inline shader_import
