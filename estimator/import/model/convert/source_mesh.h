#pragma once

// A mesh as a modelling program saves it, and the welded primitives that an engine makes of it.

#include <cstring>
#include <glm/vec3.hpp>

#include "estimator/import/model/convert/glb_writer.h"

namespace drawcost::inline importers {

/// One attribute of every vertex, or of every control point.
struct Column {
    std::string name;
    VertexFormat format;
    std::vector<std::byte> bytes;
};

template <class Make>
Column make_column(std::string name, VertexFormat format, std::size_t count, const Make& value_of) {
    Column made{std::move(name), format, std::vector<std::byte>(count * format.size())};
    for (std::size_t index = 0; index < count; ++index) {
        const auto value = value_of(index);
        std::memcpy(&made.bytes[index * sizeof value], &value, sizeof value);
    }
    return made;
}

/// Adding zero turns -0 into 0, so that the two weld.
inline glm::vec3 weldable(glm::vec3 vector) { return vector + glm::vec3(0.0F); }

/// A weight, and the joint that has it.
using Influence = std::pair<float, std::uint16_t>;

struct SourceMesh {
    /// The indices of one material's points, lines and triangles.
    using Part = std::array<std::vector<std::uint32_t>, 3>;

    std::uint32_t vertex_count = 0;
    std::vector<Column> columns;
    std::vector<Part> parts;

    /// The control point of each vertex. Skins and morph targets move control points.
    std::vector<std::uint32_t> points;
    std::uint32_t point_count = 0;
    std::vector<Column> skin;
    std::vector<std::vector<Column>> targets;

    void set_skin(std::vector<std::vector<Influence>> influences, std::size_t joints);
};

/// For each part, its glTF primitives, which still lack their material.
[[nodiscard]] std::vector<std::vector<JsonMembers>> add_primitives(GlbWriter& glb, const SourceMesh& mesh);

}  // namespace drawcost::inline importers
