#include "estimator/import/level/mesh_data.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "base/units.h"
#include "estimator/asset/model/bounds.h"

namespace drawcost::inline levels {
namespace {

template <class Element>
AttributeView view_of(std::vector<Element> elements, Storage& storage) {
    const auto kept = std::make_shared<const std::vector<Element>>(std::move(elements));
    storage.push_back(kept);
    return {reinterpret_cast<const std::byte*>(kept->data()),
            static_cast<std::uint32_t>(kept->size()),
            sizeof(Element),
            {.count = sizeof(Element) / sizeof(float)}};
}

}  // namespace

void MeshData::add_grid(double columns, double rows, const std::function<Vertex(glm::vec2)>& vertex_at,
                        const SourceLocation& where) {
    columns = std::max(columns, 1.0);
    rows = std::max(rows, 1.0);
    if (const double triangles = 2 * columns * rows + static_cast<double>(indices.size()) / 3;
        triangles > max_made_triangles)
        throw InputError(where, fmt::format("this mesh has over {} triangles, which is the limit",
                                            with_commas(static_cast<std::uint64_t>(max_made_triangles))));
    const auto across = static_cast<std::uint32_t>(columns) + 1;
    const auto down = static_cast<std::uint32_t>(rows) + 1;
    const std::size_t count = positions.size() + std::size_t{across} * down;
    if (count > 2 * positions.size()) {
        positions.reserve(count);
        normals.reserve(count);
        uvs.reserve(count);
        indices.reserve(indices.size() + std::size_t{6} * across * down);
    }
    for (std::uint32_t row = 0; row < down; ++row) {
        for (std::uint32_t column = 0; column < across; ++column) {
            const auto own = static_cast<std::uint32_t>(positions.size());
            const Vertex vertex = vertex_at(uvs.emplace_back(glm::vec2(column, row) / glm::vec2(across - 1, down - 1)));
            positions.push_back(vertex.position);
            normals.push_back(vertex.normal);
            if (row > 0 && column > 0)
                indices.insert(indices.end(), {own - across - 1, own - 1, own - across, own - across, own - 1, own});
        }
    }
}

void MeshData::add_disc(int sides, float radius, float height, bool faces_up) {
    const auto middle = static_cast<std::uint32_t>(positions.size());
    for (int i = -1; i <= sides; ++i) {
        const float angle =
            (faces_up ? 2.0F : -2.0F) * std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(sides);
        const glm::vec2 way = i < 0 ? glm::vec2(0) : glm::vec2(std::sin(angle), std::cos(angle));
        const auto own = static_cast<std::uint32_t>(positions.size());
        positions.emplace_back(way.x * radius, height, way.y * radius);
        normals.emplace_back(0, faces_up ? 1 : -1, 0);
        uvs.push_back(way / 4.0F + 0.5F);
        if (i > 0) indices.insert(indices.end(), {middle, own - 1, own});
    }
}

Primitive make_primitive(MeshData data, Storage& storage) {
    Primitive primitive{.vertex_count = static_cast<std::uint32_t>(data.positions.size()), .streams = {Stream()}};
    const auto add = [&](Semantic semantic, const char* name, auto elements) {
        if (semantic != Semantic::position && elements.size() != primitive.vertex_count) return;
        const AttributeView view = view_of(std::move(elements), storage);
        primitive.attributes.push_back({semantic, 0, name, view, view.format});
        primitive.streams.front().stride += view.stride;
    };
    add(Semantic::position, "POSITION", std::move(data.positions));
    add(Semantic::normal, "NORMAL", std::move(data.normals));
    add(Semantic::texcoord, "TEXCOORD_0", std::move(data.uvs));
    add(Semantic::color, "COLOR_0", std::move(data.colors));
    return data.indices.empty() ? primitive : with_indices(std::move(primitive), std::move(data.indices), storage);
}

Primitive with_indices(Primitive primitive, std::vector<std::uint32_t> indices, Storage& storage) {
    const auto [least, greatest] =
        indices.empty() ? std::ranges::minmax_result<std::uint32_t>{} : std::ranges::minmax(indices);
    const AttributeView view = view_of(std::move(indices), storage);
    primitive.topology = Topology::triangles;
    primitive.indices = {view.data, view.count, 4, static_cast<std::uint8_t>(primitive.vertex_count > 0x1'0000 ? 4 : 2),
                         least,     greatest};
    return primitive;
}

Primitive posed(const Scene& model, const Placement& placement, Primitive primitive, Storage& storage) {
    if (is_posed(placement, primitive))
        primitive.attributes.front().view = view_of(posed_positions(model, placement, primitive), storage);
    std::erase_if(primitive.attributes, [](const Attribute& attribute) {
        return attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights;
    });
    primitive.targets.clear();
    return primitive;
}

std::vector<glm::vec3> positions_of(const Primitive& primitive) {
    std::vector<glm::vec3> positions(primitive.vertex_count);
    primitive.position().view.read(0, 3, {reinterpret_cast<float*>(positions.data()), 3 * positions.size()});
    return positions;
}

std::vector<std::uint32_t> triangle_indices(const Primitive& primitive) {
    std::vector<std::uint32_t> indices(std::size_t{3} * primitive.triangle_count());
    primitive.read_triangles(0, {reinterpret_cast<Triangle*>(indices.data()), primitive.triangle_count()});
    return indices;
}

Box bounds_of(const Primitive& primitive) { return used_vertices(primitive).box; }

Box moved(const Box& box, const glm::mat4& transform) {
    if (box.empty()) return box;
    const glm::vec3 middle = transform * glm::vec4((box.min + box.max) / 2.0F, 1);
    glm::vec3 reach(0);
    for (int axis = 0; axis < 3; ++axis)
        reach += glm::abs(glm::vec3(transform[axis])) * (box.max[axis] - box.min[axis]) / 2.0F;
    return {middle - reach, middle + reach};
}

bool overlap(const Box& a, const Box& b) {
    return glm::all(glm::lessThanEqual(a.min, b.max)) && glm::all(glm::lessThanEqual(b.min, a.max));
}

float largest_scale(const glm::mat4& transform) {
    return std::max({glm::length(glm::vec3(transform[0])), glm::length(glm::vec3(transform[1])),
                     glm::length(glm::vec3(transform[2]))});
}

}  // namespace drawcost::inline levels
