#pragma once

#include <vector>

#include "estimator/asset/assumption.h"
#include "estimator/platform/worker.h"
#include "models/base/input_error.h"

namespace drawcost {

inline constexpr WorkerJob assimp_job{"model importer (Assimp)"};

struct ConvertedModel {
    FileData glb;
    std::vector<Assumption> assumptions;
};

/// Imports a model with Assimp, in a worker, and gives it back under the same path as a GLB: triangulated and welded,
/// with its hierarchy, instances and order of triangles kept. Throws InputError.
[[nodiscard]] ConvertedModel convert_to_glb(const FileData& model, const FileSource& files);

}  // namespace drawcost
