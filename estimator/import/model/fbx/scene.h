#pragma once

#include "estimator/import/model/convert/converted_model.h"

namespace drawcost::fbx {

/// Throws InputError.
[[nodiscard]] ConvertedModel to_glb(const FileData& file);

}  // namespace drawcost::fbx
