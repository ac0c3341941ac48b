#pragma once

#include <string>
#include <vector>

#include "base/input_error.h"
#include "base/process/worker.h"

namespace drawcost::inline importers {

/// A model in a source format, given back under the same path as a GLB: triangulated and welded, in metres and with Y
/// up, with its hierarchy, instances and order of triangles kept.
struct ConvertedModel {
    FileData glb;
    std::vector<std::string> omissions;  ///< What the file holds and the GLB does not.

    /// What a worker answers with.
    [[nodiscard]] std::string as_reply() const;
};

/// Runs a job whose request is the model's path. Throws InputError.
[[nodiscard]] ConvertedModel convert_in_worker(const WorkerJob& job, const FileData& model, const FileSource& files);

}  // namespace drawcost::inline importers
