#pragma once

#include <span>

#include "base/process/worker.h"

namespace drawcost::inline importers {

/// Each *_service.cpp below this folder defines one, as `extern const WorkerService <file stem>`. A program that does
/// not call this links none of them, and so does not load Assimp, Draco or glslang.
[[nodiscard]] std::span<const WorkerService* const> import_services();

}  // namespace drawcost::inline importers
