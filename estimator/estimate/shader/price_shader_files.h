#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "estimator/estimate/shader/price_shader.h"
#include "estimator/estimate/shader/shader_files.h"

namespace drawcost::inline estimates {

struct PricedShaderFile {
    std::string path;
    ShaderFile file;
    std::vector<std::vector<ShaderCost>> costs;  ///< By module, then by GPU.
    std::optional<InputError> error;             ///< If so, there are no costs.
    std::vector<std::string> tiers;  ///< Those that the result is for, when a file's tiers compile it differently.

    /// A batch keeps its results, which are small, and not its code.
    void forget_code() {
        for (ShaderModule& module : file.modules) module.spirv = std::vector<std::uint32_t>();
    }
};

struct ShaderJob {
    ShaderImportOptions import;
    PricingOptions pricing;
    /// The files are the stages of one program. Stages that share a file always are.
    bool one_program = false;
    bool keeps_code = false;
    Progress progress;  ///< Counts the programs of a file that are priced.
};

/// Reads and prices each file, in parallel. One file's fault does not stop the others.
[[nodiscard]] std::vector<PricedShaderFile> price_shader_files(const std::vector<std::string>& paths,
                                                               std::span<const Gpu* const> gpus, const ShaderJob& job,
                                                               const FileSource& files = {});

}  // namespace drawcost::inline estimates
