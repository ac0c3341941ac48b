#pragma once

#include "estimator/platform/file_source.h"

namespace drawcost {

/// Assimp reads what is there of a cut-off file in several formats, and would report too few triangles. Throws
/// InputError where the format lets that be seen.
void refuse_if_cut_off(const FileData& model);

}  // namespace drawcost
