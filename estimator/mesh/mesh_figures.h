#pragma once

// What a model holds and draws, apart from any device.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/units.h"
#include "estimator/asset/assumption.h"
#include "estimator/asset/model/vertex_reuse.h"

namespace drawcost::inline assets {
struct Scene;
}  // namespace drawcost::inline assets

namespace drawcost::inline mesh_counts {

/// Below this area a triangle wastes most of the quads that it touches.
inline constexpr double micro_triangle_pixels = 10;

/// Counts are for one copy, unless their name says otherwise.
struct PrimitiveFigures {
    std::string name;  ///< The mesh's, or "mesh N".
    std::uint32_t mesh = 0;
    std::uint32_t primitive = 0;
    std::uint32_t material = 0;
    Topology topology = Topology::triangles;
    std::string layout;  ///< Such as "POSITION f32x3 | NORMAL f32x3, TEXCOORD_0 f32x2", with a bar between streams.

    std::uint64_t draws = 0;
    std::uint64_t copies = 0;  ///< Over its draws, instances included. 0 when it is stored and not drawn.
    std::uint64_t triangles = 0;
    std::uint64_t degenerate_triangles = 0;  ///< With no area.
    std::uint64_t duplicate_triangles = 0;   ///< With an earlier one's vertices and winding.

    std::uint64_t vertices = 0;
    std::uint64_t vertices_used = 0;             ///< Those that an index names.
    std::uint64_t index_range = 0;               ///< From the least index to the greatest.
    std::uint64_t duplicate_vertices = 0;        ///< Equal to an earlier one in every attribute.
    std::vector<std::uint64_t> vertices_shaded;  ///< For each of MeshFigures::reuse.

    std::uint64_t indices = 0;  ///< Submitted; the vertices, when the draw has no indices.
    Bytes index_size;           ///< 0 when the draw has no indices.
    Bytes vertex_size;
    Bytes position_size;         ///< What placing a vertex needs: its position, joints and weights.
    Bytes position_stream_size;  ///< What placing it fetches, with all that is interleaved.
    Bytes overfetch;             ///< Fetched in whole cache lines, beyond one read of each vertex used.

    std::uint32_t bones = 0;               ///< That move a vertex of it.
    std::uint32_t weights_per_vertex = 0;  ///< The most that any vertex has above zero.
    std::uint32_t morph_targets = 0;
    Bytes morph_bytes;

    double area = 0;  ///< In the mesh's own units.
    /// Its size on screen, in pixels along the diagonal of its box, under which the mean triangle is a micro-triangle.
    double micro_triangle_size = 0;
};

struct LodFigures {
    std::string name;
    std::vector<std::uint64_t> triangles;  ///< From LOD0 on.
};

/// Vertices and bytes that primitives share count once. Stored triangles are those of every primitive, drawn or not.
struct MeshFigures {
    std::uint64_t triangles_stored = 0;
    std::uint64_t triangles_drawn = 0;
    std::uint64_t degenerate_triangles = 0;
    std::uint64_t duplicate_triangles = 0;
    std::uint64_t draws = 0;
    std::uint64_t materials = 0;  ///< That a draw uses.

    std::uint64_t vertices = 0;
    std::uint64_t duplicate_vertices = 0;
    Bytes vertex_bytes;
    Bytes index_bytes;
    Bytes morph_bytes;
    Bytes position_stream_bytes;  ///< Over all draws, for one read of each vertex used.
    Bytes overfetch;              ///< Over all draws.
    std::vector<VertexReuse> reuse;
    std::vector<std::uint64_t> vertices_shaded;  ///< Over all draws, for each of `reuse`.

    std::uint32_t bones = 0;  ///< In the largest skin.
    std::uint32_t weights_per_vertex = 0;
    Box bounds;                      ///< In the world; empty when nothing is drawn.
    double area = 0;                 ///< Drawn, in the world.
    double micro_triangle_size = 0;  ///< As for a primitive, of the whole model.

    std::vector<PrimitiveFigures> primitives;
    std::vector<LodFigures> lods;
    std::vector<Assumption> assumptions;

    [[nodiscard]] Bytes geometry_bytes() const { return vertex_bytes + index_bytes + morph_bytes; }
    /// Where `model` stands in `reuse` and in each `vertices_shaded`. It must be one that was measured.
    [[nodiscard]] std::size_t reuse_index(const VertexReuse& model) const {
        return static_cast<std::size_t>(std::ranges::find(reuse, model) - reuse.begin());
    }
};

/// `reuse` lists the GPUs' reuse models, and may repeat them.
[[nodiscard]] MeshFigures measure_mesh(const Scene& scene, const std::vector<VertexReuse>& reuse);

}  // namespace drawcost::inline mesh_counts
