#pragma once

#include <optional>

#include "estimator/platform/worker.h"
#include "models/base/input_error.h"

namespace drawcost {

inline constexpr WorkerJob assimp_job{"model importer (Assimp)"};

struct ConvertedModel {
    FileData glb;
    /// Assimp goes on without an OBJ's material library, which would hide every texture of the model.
    std::optional<InputError> unread_link;
};

/// Imports a model with Assimp, in a worker, and gives it back under the same path as a GLB: triangulated and welded,
/// with its hierarchy, instances and order of triangles kept. Throws InputError.
[[nodiscard]] ConvertedModel convert_to_glb(const FileData& model, const FileSource& files);

}  // namespace drawcost
