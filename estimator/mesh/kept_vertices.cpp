#include "estimator/mesh/kept_vertices.h"

#include <algorithm>
#include <cstring>

namespace drawcost::inline mesh_counts {

void keep_vertices(Primitive& primitive, RebuiltMemory& memory, std::span<const std::uint32_t> places,
                   std::uint32_t count) {
    std::vector<std::uint32_t> sources(count);
    for (std::uint32_t& index : memory.indices) {
        sources[places[index]] = primitive.first_vertex() + index;
        index = places[index];
    }
    const auto move = [&](Attribute& attribute) {
        const std::size_t size = attribute.view.format.size();
        std::vector<std::byte>& bytes = memory.attributes.emplace_back(count * size);
        for (std::size_t vertex = 0; vertex < count; ++vertex)
            std::memcpy(&bytes[vertex * size], attribute.view.element(sources[vertex]), size);
        attribute.view = {bytes.data(), count, attribute.view.format.size(), attribute.view.format};
    };
    std::ranges::for_each(primitive.attributes, move);
    for (MorphTarget& target : primitive.targets) std::ranges::for_each(target.attributes, move);

    primitive.topology = Topology::triangles;
    primitive.vertex_count = count;
    primitive.indices = {reinterpret_cast<const std::byte*>(memory.indices.data()),
                         static_cast<std::uint32_t>(memory.indices.size()), 4, primitive.indices.shipped_width};
}

}  // namespace drawcost::inline mesh_counts
