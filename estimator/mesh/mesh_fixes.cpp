#include "estimator/mesh/mesh_fixes.h"

#include <meshoptimizer.h>

#include <cmath>
#include <map>
#include <numeric>

#include "base/process/parallel.h"
#include "estimator/asset/model/equal_vertices.h"
#include "estimator/mesh/kept_vertices.h"

namespace drawcost::inline mesh_counts {
namespace {

/// Gives streams new buffers. Those that were the same data in the same layout still share one.
class Repacker {
public:
    explicit Repacker(const Scene& scene) {
        for (const Mesh& mesh : scene.meshes)
            for (const Primitive& primitive : mesh.primitives)
                for (const Stream& stream : primitive.streams) next_buffer_ = std::max(next_buffer_, stream.buffer + 1);
    }

    /// From each attribute's `stream` and `shipped`. Streams that are left empty go.
    void repack(Primitive& primitive) {
        std::map<std::uint32_t, std::vector<Attribute*>> groups;
        for (Attribute& attribute : primitive.attributes) groups[attribute.stream].push_back(&attribute);
        primitive.streams.clear();
        for (const auto& [old_stream, attributes] : groups) {
            std::uint32_t stride = 0;
            for (Attribute* attribute : attributes) {
                attribute->stream = static_cast<std::uint32_t>(primitive.streams.size());
                stride += attribute->shipped.padded_size();
            }
            const auto [known, is_new] = buffers_.try_emplace({attributes.front()->view.data, stride}, next_buffer_);
            if (is_new) ++next_buffer_;
            primitive.streams.push_back({stride, known->second});
        }
    }

private:
    std::uint32_t next_buffer_ = 0;
    std::map<std::pair<const std::byte*, std::uint32_t>, std::uint32_t> buffers_;
};

VertexFormat quantized(const Attribute& attribute) {
    const std::uint8_t count = attribute.shipped.count;
    VertexFormat smaller = attribute.shipped;
    if (attribute.semantic == Semantic::position || attribute.semantic == Semantic::texcoord)
        smaller = {Component::uint16, count, true};
    if (attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent)
        smaller = {Component::int8, count, true};
    if (attribute.semantic == Semantic::color || attribute.semantic == Semantic::weights)
        smaller = {Component::uint8, count, true};
    return smaller.padded_size() < attribute.shipped.padded_size() ? smaller : attribute.shipped;
}

bool fits_short_indices(const Primitive& primitive) {
    return (primitive.sample ? primitive.whole_vertices() : primitive.vertex_count) <= 0xFFFF;
}

void quantize(Primitive& primitive, Repacker& repacker) {
    for (Attribute& attribute : primitive.attributes) attribute.shipped = quantized(attribute);
    for (MorphTarget& target : primitive.targets)
        for (Attribute& attribute : target.attributes) attribute.shipped = quantized(attribute);
    if (primitive.indices.shipped_width == 4 && fits_short_indices(primitive)) primitive.indices.shipped_width = 2;
    repacker.repack(primitive);
}

void split_positions(Primitive& primitive, Repacker& repacker) {
    const auto placing = static_cast<std::uint32_t>(primitive.streams.size());
    const auto rides_along = [&](const Attribute& other) {
        return !other.places_vertex() && std::ranges::any_of(primitive.attributes, [&](const Attribute& attribute) {
            return attribute.places_vertex() && attribute.stream == other.stream;
        });
    };
    if (std::ranges::none_of(primitive.attributes, rides_along)) return;
    for (Attribute& attribute : primitive.attributes)
        if (attribute.places_vertex()) attribute.stream = placing;
    repacker.repack(primitive);
}

std::vector<std::uint32_t> welded_triangles(const Primitive& primitive) {
    const std::uint32_t first = primitive.first_vertex();
    std::vector<AttributeView> views = primitive.all_views();
    for (AttributeView& view : views)
        view = {view.element(first), primitive.end_vertex() - first, view.stride, view.format};
    std::vector<std::uint32_t> welded(views.front().count);
    std::iota(welded.begin(), welded.end(), 0);
    find_equal_vertices(views, [&welded](std::uint32_t vertex, std::uint32_t equal) { welded[vertex] = equal; });

    std::vector<std::uint32_t> indices;
    indices.reserve(std::size_t{primitive.triangle_count()} * 3);
    for_each_triangle_batch(primitive, [&](std::span<const Triangle> triangles) {
        for (const Triangle& triangle : triangles)
            for (const std::uint32_t index : triangle) indices.push_back(welded[index - first]);
    });
    return indices;
}

/// Leaves the vertices that `memory.indices` use, in the order that they are first used.
void keep_used_vertices(Primitive& primitive, RebuiltMemory& memory) {
    std::vector<std::uint32_t> places(primitive.end_vertex() - primitive.first_vertex());
    const auto count = static_cast<std::uint32_t>(
        meshopt_optimizeVertexFetchRemap(places.data(), memory.indices.data(), memory.indices.size(), places.size()));
    keep_vertices(primitive, memory, places, count);
}

void drop_triangles(Primitive& primitive, RebuiltMemory& memory, double kept_share) {
    constexpr float max_error = 0.01F;
    // A vertex that welding has left unused would be taken for a seam, which is never simplified.
    keep_used_vertices(primitive, memory);
    std::vector<float> positions(std::size_t{primitive.vertex_count} * 3);
    primitive.position().view.read(0, 3, positions);
    const auto wanted = static_cast<std::size_t>(std::ceil(primitive.triangle_count() * kept_share)) * 3;
    std::vector<std::uint32_t> kept(memory.indices.size());
    kept.resize(meshopt_simplify(kept.data(), memory.indices.data(), kept.size(), positions.data(),
                                 primitive.vertex_count, 3 * sizeof(float), wanted, max_error, 0, nullptr));
    if (!kept.empty()) memory.indices = std::move(kept);
    if (primitive.sample) primitive.sample->is_simplified = true;
}

void reorder(Primitive& primitive, RebuiltMemory& memory, double kept_share = 1) {
    std::vector<std::uint32_t>& indices = memory.indices = welded_triangles(primitive);
    if (kept_share < 1) drop_triangles(primitive, memory, kept_share);
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(),
                                primitive.end_vertex() - primitive.first_vertex());
    keep_used_vertices(primitive, memory);
    if (primitive.indices.shipped_width == 0) primitive.indices.shipped_width = fits_short_indices(primitive) ? 2 : 4;
}

}  // namespace

std::shared_ptr<const void> simplify(Mesh& mesh, double share) {
    const auto memory = std::make_shared<std::vector<RebuiltMemory>>(mesh.primitives.size());
    parallel_for(mesh.primitives.size(), [&](std::size_t index) {
        if (mesh.primitives[index].triangle_count() > 0) reorder(mesh.primitives[index], (*memory)[index], share);
    });
    return memory;
}

void apply_fix(MeshFix fix, Scene& scene) {
    Repacker repacker(scene);
    std::vector<Primitive*> primitives;
    for (Mesh& mesh : scene.meshes)
        for (Primitive& primitive : mesh.primitives)
            if (fix != MeshFix::reorder || primitive.triangle_count() > 0) primitives.push_back(&primitive);

    if (fix == MeshFix::reorder) {
        const auto memory = std::make_shared<std::vector<RebuiltMemory>>(primitives.size());
        scene.storage.push_back(memory);
        parallel_for(primitives.size(), [&](std::size_t index) { reorder(*primitives[index], (*memory)[index]); });
    }
    for (Primitive* primitive : primitives) {
        if (fix == MeshFix::reorder) repacker.repack(*primitive);
        if (fix == MeshFix::quantize) quantize(*primitive, repacker);
        if (fix == MeshFix::split_positions) split_positions(*primitive, repacker);
    }
}

}  // namespace drawcost::inline mesh_counts
