#pragma once

#include "estimator/import/model/convert/converted_model.h"

namespace drawcost::inline importers {

inline constexpr WorkerJob assimp_job{"model importer (Assimp)"};

/// Throws InputError.
[[nodiscard]] ConvertedModel convert_with_assimp(const FileData& model, const FileSource& files);

}  // namespace drawcost::inline importers
