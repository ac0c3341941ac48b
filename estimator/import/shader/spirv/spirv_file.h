#pragma once

#include <vector>

#include "estimator/asset/shader_module.h"
#include "estimator/platform/file_source.h"

namespace drawcost::inline shader_import {

[[nodiscard]] bool starts_as_spirv(const FileData& file);

struct SpirvFile {
    std::vector<std::uint32_t> words;
    std::vector<ShaderModule> entry_points;  ///< Of the stages that we price, each without the words.
};

/// Throws InputError when there is no such entry point.
[[nodiscard]] SpirvFile read_spirv(const FileData& file);

}  // namespace drawcost::inline shader_import
