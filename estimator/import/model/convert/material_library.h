#pragma once

#include "estimator/asset/model/scene.h"

namespace drawcost::inline importers {

/// Gives the scene's materials, which have only their names, what the MTL files of the OBJ `model` say of them.
void read_material_libraries(const FileData& model, const FileSource& files, Scene& scene);

/// Throws InputError for text that no importer of OBJ, MTL or FBX files reads.
void refuse_utf16(const FileData& file);

}  // namespace drawcost::inline importers
