#pragma once

#include "estimator/import/model/converted_model.h"

namespace drawcost {

inline constexpr WorkerJob assimp_job{"model importer (Assimp)"};

/// Throws InputError.
[[nodiscard]] ConvertedModel convert_with_assimp(const FileData& model, const FileSource& files);

}  // namespace drawcost
