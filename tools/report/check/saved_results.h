#pragma once

#include "base/files/file_source.h"
#include "jobs/check/report.h"

namespace drawcost::inline writers {

/// Reads what `write_check_json` wrote. Throws InputError.
[[nodiscard]] Report read_saved_report(const FileData& file);

}  // namespace drawcost::inline writers
