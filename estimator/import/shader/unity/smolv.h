#pragma once

#include <cstdint>
#include <vector>

#include "estimator/import/byte_reader.h"

namespace drawcost::unity {

/// The SPIR-V that a SMOL-V stream stands for, which is how Unity stores a Vulkan stage. Throws InputError.
[[nodiscard]] std::vector<std::uint32_t> decode_smolv(const FileData& stream);

}  // namespace drawcost::unity
