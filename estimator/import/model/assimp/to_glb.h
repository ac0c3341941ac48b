#pragma once

#include <string>

namespace Assimp {  // NOLINT(readability-identifier-naming)
class Importer;
}

namespace drawcost {

/// Writes the importer's scene as a GLB. Assimp's own exporter would lose the textures that glTF has no slot for, and
/// all but four weights of a vertex.
[[nodiscard]] std::string assimp_to_glb(Assimp::Importer& importer, const std::string& model);

}  // namespace drawcost
