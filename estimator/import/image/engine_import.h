#pragma once

#include "base/files/file_source.h"
#include "estimator/asset/image/texture_info.h"

namespace drawcost::inline importers {

/// Sets `info.import` from Unity's .meta or Godot's .import beside the image, or from its project alone. It decodes
/// the image where the engine's choice of format depends on its pixels. Throws InputError.
void read_engine_import(const FileData& image, TextureInfo& info, const FileSource& files);

}  // namespace drawcost::inline importers
