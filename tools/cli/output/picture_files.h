#pragma once

#include <span>
#include <string>

#include "tools/report/frame/frame_report.h"

namespace drawcost::inline cli {

/// Writes the pictures of the last of `entries`, whose frame is `frame`, and their legends. The earlier entries keep
/// their files. Throws InputError.
void write_pictures(const std::string& folder, const Frame& frame, std::span<const FrameEntry> entries);

}  // namespace drawcost::inline cli
