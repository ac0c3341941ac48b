#include "estimator/import/model/gltf/draco.h"

#include <algorithm>

#include "base/process/message.h"

namespace drawcost::inline importers {

DracoMesh decode_draco(const std::string& model, const FileData& packed, const std::vector<DracoAttribute>& attributes,
                       std::uint64_t claimed_values) {
    MessageWriter request;
    request.put_text(model);
    request.put_text(packed.text());
    request.put_list(attributes);
    const std::uint64_t values = std::min<std::uint64_t>(claimed_values, 1'000'000'000) + packed.bytes.size();
    const WorkerLimits limits{.time = {0.7 + static_cast<double>(values) * 5e-6},
                              .memory = {100'000'000 + values * 200}};
    DracoMesh mesh{std::make_shared<const std::string>(draco_job.run(model, request.take(), FileSource(), limits))};
    MessageReader reply(*mesh.memory);
    mesh.vertex_count = reply.get<std::uint32_t>();
    mesh.indices = reply.get_text();
    while (mesh.attributes.size() < attributes.size()) mesh.attributes.push_back(reply.get_text());
    return mesh;
}

}  // namespace drawcost::inline importers
