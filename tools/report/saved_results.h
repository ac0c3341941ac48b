#pragma once

#include "estimator/platform/file_source.h"
#include "rules/report.h"

namespace drawcost {

/// Reads what `write_check_json` wrote. Throws InputError.
[[nodiscard]] Report read_saved_report(const FileData& file);

}  // namespace drawcost
