#pragma once

#include "base/files/file_source.h"

namespace drawcost::inline importers {

/// Assimp reads what is there of a cut-off file in several formats, and would report too few triangles. Throws
/// InputError where the format lets that be seen.
void refuse_if_cut_off(const FileData& model);

}  // namespace drawcost::inline importers
