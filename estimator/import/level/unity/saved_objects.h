#pragma once

#include "estimator/asset/model/scene.h"

namespace drawcost::unity {

/// Each mesh and texture of a bundle or an asset, as they ship. A mesh is placed once, by a node that has its file ID
/// for a name. Throws InputError.
[[nodiscard]] Scene read_saved_objects(const FileData& file);

}  // namespace drawcost::unity
