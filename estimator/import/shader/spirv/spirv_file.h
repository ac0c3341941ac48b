#pragma once

#include <vector>

#include "base/files/file_source.h"
#include "estimator/asset/shader/shader_module.h"

namespace drawcost::inline shader_import {

[[nodiscard]] bool starts_as_spirv(const FileData& file);

struct SpirvFile {
    std::vector<std::uint32_t> words;
    std::vector<ShaderModule> entry_points;  ///< Of the stages that we price, each without the words.
};

/// Throws InputError when there is no such entry point.
[[nodiscard]] SpirvFile read_spirv(const FileData& file);

}  // namespace drawcost::inline shader_import
