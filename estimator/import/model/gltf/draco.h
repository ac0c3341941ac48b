#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/process/worker.h"
#include "estimator/asset/model/geometry.h"

namespace drawcost::inline importers {

inline constexpr WorkerJob draco_job{"Draco decoder"};

struct DracoAttribute {
    std::uint32_t id = 0;
    VertexFormat format;  ///< What the glTF accessor says that it becomes.
};

/// A triangle list.
struct DracoMesh {
    std::shared_ptr<const std::string> memory;  ///< Holds what the views point to.
    std::uint32_t vertex_count = 0;
    std::string_view indices;                  ///< 32 bits each.
    std::vector<std::string_view> attributes;  ///< Tightly packed, in the order asked for.
};

/// Decodes in a worker, since the stream's own header says how much memory to take. The worker gets what
/// `claimed_values` indices and attribute values need. Throws InputError at `model`.
[[nodiscard]] DracoMesh decode_draco(const std::string& model, const FileData& packed,
                                     const std::vector<DracoAttribute>& attributes, std::uint64_t claimed_values);

}  // namespace drawcost::inline importers
