// FBX is read in the worker, which limits the time and the memory that its compressed arrays can take.

#include "estimator/import/model/convert/fbx_job.h"
#include "estimator/import/model/fbx/scene.h"

namespace drawcost::inline importers {
namespace {

std::string import_in_worker(std::string_view request, const FileSource& files) {
    return fbx::to_glb(files.read(std::string(request))).as_reply();
}

}  // namespace

extern const WorkerService fbx_service{&fbx_job, import_in_worker};

}  // namespace drawcost::inline importers
