#pragma once

#include "estimator/import/model/convert/converted_model.h"

namespace Assimp {  // NOLINT(readability-identifier-naming)
class Importer;
}

namespace drawcost::inline importers {

/// Writes the importer's scene as a GLB. Assimp's own exporter would lose the textures that glTF has no slot for, and
/// all but four weights of a vertex.
[[nodiscard]] ConvertedModel assimp_to_glb(Assimp::Importer& importer, const FileData& model);

}  // namespace drawcost::inline importers
