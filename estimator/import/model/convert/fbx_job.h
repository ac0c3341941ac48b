#pragma once

#include "estimator/import/model/convert/converted_model.h"

namespace drawcost::inline importers {

inline constexpr WorkerJob fbx_job{"FBX importer"};
inline constexpr std::string_view binary_fbx_signature = "Kaydara FBX Binary";

}  // namespace drawcost::inline importers
