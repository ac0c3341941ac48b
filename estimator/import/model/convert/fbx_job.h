#pragma once

#include "estimator/import/model/convert/converted_model.h"

namespace drawcost::inline importers {

inline constexpr WorkerJob fbx_job{"FBX importer"};
/// An empty node whose scale is the metres in the file's unit, which an engine scales its meshes by.
inline constexpr std::string_view fbx_unit_node = "(unit)";
inline constexpr std::string_view binary_fbx_signature = "Kaydara FBX Binary";

}  // namespace drawcost::inline importers
