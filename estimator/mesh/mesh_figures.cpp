#include "estimator/mesh/mesh_figures.h"

#include <cmath>
#include <glm/geometric.hpp>
#include <map>
#include <set>

#include "base/process/parallel.h"
#include "estimator/asset/model/bounds.h"
#include "estimator/asset/model/equal_vertices.h"
#include "estimator/mesh/surface.h"
#include "estimator/mesh/vertex_fetch.h"

namespace drawcost::inline mesh_counts {
namespace {

/// Below this many indices, starting threads takes longer than the work.
constexpr std::uint64_t worth_threads = 300'000;
/// Vertices times their attributes, with those of morph targets. Many attributes may name the same bytes.
constexpr std::uint64_t max_vertex_values = 4'000'000'000;

/// Measures how much a set of ranges covers, so that shared data counts once. Ranges in different spaces never meet.
class Coverage {
public:
    void add(std::uint64_t space, std::uint64_t start, std::uint64_t size) {
        ranges_.push_back({space, start, start + size});
    }

    [[nodiscard]] std::uint64_t total() {
        std::ranges::sort(ranges_);
        std::uint64_t sum = 0;
        std::array<std::uint64_t, 2> reached{};
        for (const auto& [space, start, end] : ranges_) {
            const std::uint64_t from = space == reached[0] ? std::max(start, reached[1]) : start;
            reached = {space, std::max(from, end)};
            sum += reached[1] - from;
        }
        return sum;
    }

    /// For elements in memory. Each counts as `weight`.
    void add_elements(const std::byte* data, std::uint64_t stride, std::uint64_t count, std::uint64_t weight = 1) {
        const auto address = reinterpret_cast<std::uintptr_t>(data);
        add(weight << 40 | stride << 20 | address % stride, address / stride * weight, count * weight);
    }

private:
    std::vector<std::array<std::uint64_t, 3>> ranges_;
};

std::string layout_of(const Primitive& primitive) {
    std::vector<std::string> streams(primitive.streams.size());
    for (const Attribute& attribute : primitive.attributes) {
        std::string& stream = streams[attribute.stream];
        stream += (stream.empty() ? "" : ", ") + attribute.name + " " + attribute.shipped.name();
    }
    std::ranges::rotate(streams, streams.begin() + primitive.position().stream);
    std::string layout;
    for (const std::string& stream : streams) layout += (layout.empty() ? "" : " | ") + stream;
    return layout;
}

/// Adds one set of joints and weights, for the vertices from `first` on.
void count_set(const AttributeView& joints, const AttributeView& weights, std::size_t first,
               std::span<std::uint32_t> influences, std::vector<bool>& moves) {
    std::vector<float> bones(influences.size() * 4);
    std::vector<float> shares(influences.size() * 4);
    joints.read(first, 4, bones);
    weights.read(first, 4, shares);
    for (std::size_t lane = 0; lane < shares.size(); ++lane) {
        const bool is_bone = bones[lane] >= 0 && bones[lane] < 65'536;
        if (lane % 4 < weights.format.count && shares[lane] > 0 && is_bone) {
            const auto bone = static_cast<std::size_t>(bones[lane]);
            if (bone >= moves.size()) moves.resize(bone + 1);
            moves[bone] = true;
            ++influences[lane / 4];
        }
    }
}

void count_weights(const Primitive& primitive, PrimitiveFigures& figures) {
    if (!primitive.find(Semantic::joints)) return;
    constexpr std::size_t batch = 2048;
    std::vector<bool> moves;
    for (std::size_t first = primitive.first_vertex(); first < primitive.end_vertex(); first += batch) {
        std::vector<std::uint32_t> influences(std::min(batch, primitive.end_vertex() - first));
        for (const Attribute& joints : primitive.attributes) {
            const Attribute* weights = primitive.find(Semantic::weights, joints.set);
            if (joints.semantic == Semantic::joints && weights)
                count_set(joints.view, weights->view, first, influences, moves);
        }
        figures.weights_per_vertex = std::max(figures.weights_per_vertex, std::ranges::max(influences));
    }
    figures.bones = static_cast<std::uint32_t>(std::ranges::count(moves, true));
}

/// What needs no pass over the data.
PrimitiveFigures describe(const Scene& scene, std::uint32_t mesh, std::uint32_t index) {
    const Primitive& primitive = scene.meshes[mesh].primitives[index];
    const std::string& name = scene.meshes[mesh].name;
    PrimitiveFigures figures{.name = name.empty() ? "mesh " + std::to_string(mesh) : name,
                             .mesh = mesh,
                             .primitive = index,
                             .material = primitive.material,
                             .topology = primitive.topology,
                             .layout = layout_of(primitive),
                             .triangles = primitive.triangle_count(),
                             .vertices = primitive.vertex_count,
                             .index_range = primitive.end_vertex() - primitive.first_vertex(),
                             .indices = primitive.element_count(),
                             .index_size = {primitive.indices.shipped_width},
                             .vertex_size = {primitive.vertex_size()},
                             .position_stream_size = {primitive.position_stream_size()},
                             .morph_targets = static_cast<std::uint32_t>(primitive.targets.size())};
    for (const Attribute& attribute : primitive.attributes)
        if (attribute.places_vertex()) figures.position_size += Bytes{attribute.shipped.padded_size()};
    figures.position_size = std::min(figures.position_size, figures.position_stream_size);
    for (const MorphTarget& target : primitive.targets)
        for (const Attribute& attribute : target.attributes)
            figures.morph_bytes += Bytes{attribute.shipped.padded_size()} * primitive.vertex_count;
    return figures;
}

/// The size on screen, across `diagonal`, at which the mean triangle covers 10 pixels. Over all the ways that it can
/// face the camera, a triangle shows half of its area.
double micro_triangle_size(double diagonal, double area, std::uint64_t triangles) {
    return area > 0 ? diagonal * std::sqrt(micro_triangle_pixels * static_cast<double>(triangles) / (area / 2)) : 0;
}

double diagonal_of(const Box& box, const glm::mat3& transform) {
    if (box.empty()) return 0;
    glm::dvec3 sides = glm::dvec3(box.max) - glm::dvec3(box.min);
    for (int axis = 0; axis < 3; ++axis) sides[axis] *= glm::length(glm::dvec3(transform[axis]));
    return glm::length(sides);
}

class Measurer {
public:
    Measurer(const Scene& scene, const std::vector<VertexReuse>& reuse) : scene_(&scene), used_(scene.meshes.size()) {
        for (const VertexReuse& model : reuse)
            if (figures_.reuse_index(model) == figures_.reuse.size()) figures_.reuse.push_back(model);
        for (std::uint32_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
            starts_.push_back(figures_.primitives.size());
            used_[mesh].resize(scene.meshes[mesh].primitives.size());
            for (std::uint32_t index = 0; index < used_[mesh].size(); ++index)
                figures_.primitives.push_back(describe(scene, mesh, index));
        }
    }

    MeshFigures measure() {
        read_data();
        add_stored();
        add_drawn();
        add_extent();
        add_lods();
        return std::move(figures_);
    }

private:
    [[nodiscard]] const Primitive& source(const PrimitiveFigures& figures) const {
        return scene_->meshes[figures.mesh].primitives[figures.primitive];
    }
    [[nodiscard]] std::span<PrimitiveFigures> parts_of(const Placement& placement) {
        return std::span(figures_.primitives).subspan(starts_[placement.mesh], used_[placement.mesh].size());
    }

    /// For each primitive, the first that has the same vertices.
    [[nodiscard]] std::vector<std::size_t> vertex_owners() const {
        std::map<std::vector<std::uintptr_t>, std::size_t> firsts;
        std::vector<std::size_t> owners;
        for (const PrimitiveFigures& part : figures_.primitives) {
            std::vector<std::uintptr_t> key{part.vertices};
            for (const AttributeView& view : source(part).all_views())
                key.push_back(reinterpret_cast<std::uintptr_t>(view.data));
            owners.push_back(firsts.try_emplace(std::move(key), owners.size()).first->second);
        }
        return owners;
    }

    void refuse_many_values(std::span<const std::size_t> owners) const {
        std::uint64_t values = 0;
        for (std::size_t index = 0; index < owners.size(); ++index) {
            const PrimitiveFigures& part = figures_.primitives[index];
            if (owners[index] == index) values += part.vertices * source(part).all_views().size();
            if (values > max_vertex_values)
                throw InputError({scene_->file},
                                 "is past the limit of " + with_commas(max_vertex_values) + " vertex attribute values");
        }
    }

    /// The passes over a primitive do not depend on each other, so one large primitive still uses several cores.
    void read_data() {
        constexpr std::size_t passes = 4;
        const std::vector<std::size_t> owners = vertex_owners();
        refuse_many_values(owners);
        const auto run = [&](std::size_t task) {
            PrimitiveFigures& part = figures_.primitives[task / passes];
            if (task % passes == 0) read_surface(part);
            if (task % passes == 1) read_fetches(part);
            if (task % passes == 2 && owners[task / passes] == task / passes)
                find_equal_vertices(source(part).all_views(), [&part](auto, auto) { ++part.duplicate_vertices; });
            if (task % passes == 3)
                for (const VertexReuse& model : figures_.reuse)
                    part.vertices_shaded.push_back(vertices_shaded(source(part), model));
        };
        std::uint64_t indices = 0;
        for (const PrimitiveFigures& part : figures_.primitives) indices += part.indices;
        if (indices >= worth_threads)
            parallel_for(owners.size() * passes, run);
        else
            for (std::size_t task = 0; task < owners.size() * passes; ++task) run(task);

        for (std::size_t index = 0; index < owners.size(); ++index) {
            const std::uint64_t duplicates = figures_.primitives[owners[index]].duplicate_vertices;
            figures_.primitives[index].duplicate_vertices = duplicates;
            if (owners[index] == index) figures_.duplicate_vertices += duplicates;
        }
    }

    void read_surface(PrimitiveFigures& part) const {
        const Surface surface = measure_surface(source(part));
        part.degenerate_triangles = surface.degenerate_triangles;
        part.duplicate_triangles = surface.duplicate_triangles;
        part.area = surface.area;
    }

    void read_fetches(PrimitiveFigures& part) {
        const Primitive& primitive = source(part);
        part.vertices_used = (used_[part.mesh][part.primitive] = used_vertices(primitive)).count;
        const Bytes needed = part.vertex_size * part.vertices_used;
        part.overfetch = std::max(fetched_bytes(primitive, primitive.streams), needed) - needed;
        count_weights(primitive, part);
    }

    void add_stored() {
        Coverage vertices;
        Coverage vertex_bytes;
        Coverage index_bytes;
        Coverage morph_bytes;
        for (const PrimitiveFigures& part : figures_.primitives) {
            const Primitive& primitive = source(part);
            figures_.triangles_stored += part.triangles;
            figures_.degenerate_triangles += part.degenerate_triangles;
            figures_.duplicate_triangles += part.duplicate_triangles;
            if (!scene_->meshes[part.mesh].is_uploaded) continue;
            vertices.add_elements(primitive.position().view.data, primitive.position().view.stride, part.vertices);
            for (const Stream& stream : primitive.streams)
                vertex_bytes.add(stream.buffer, stream.offset, stream.stride * part.vertices);
            if (const IndexView& indices = primitive.indices; indices.data)
                index_bytes.add_elements(indices.data, indices.width, indices.count, indices.shipped_width);
            for (const MorphTarget& target : primitive.targets)
                for (const Attribute& each : target.attributes)
                    morph_bytes.add_elements(each.view.data, each.view.stride, part.vertices,
                                             each.shipped.padded_size());
        }
        figures_.vertices = vertices.total();
        figures_.vertex_bytes = {vertex_bytes.total()};
        figures_.index_bytes = {index_bytes.total()};
        figures_.morph_bytes = {morph_bytes.total()};
    }

    void add_drawn() {
        for (const Placement& placement : scene_->placements) {
            for (PrimitiveFigures& part : parts_of(placement)) {
                ++part.draws;
                part.copies += placement.copies();
            }
        }
        for (const Skin& skin : scene_->skins)
            figures_.bones = std::max(figures_.bones, static_cast<std::uint32_t>(skin.joints.size()));

        std::set<std::uint32_t> materials;
        figures_.vertices_shaded.resize(figures_.reuse.size());
        for (const PrimitiveFigures& part : figures_.primitives) {
            figures_.draws += part.draws;
            figures_.position_stream_bytes += part.position_stream_size * (part.vertices_used * part.copies);
            figures_.overfetch += part.overfetch * part.copies;
            figures_.weights_per_vertex = std::max(figures_.weights_per_vertex, part.weights_per_vertex);
            figures_.triangles_drawn += part.triangles * part.copies;
            for (std::size_t model = 0; model < figures_.reuse.size(); ++model)
                figures_.vertices_shaded[model] += part.vertices_shaded[model] * part.copies;
            if (part.draws > 0) materials.insert(part.material);
        }
        figures_.materials = materials.size();
    }

    /// A quantised mesh gets its shape from its node, or from its joints, so a primitive's own space will not do.
    void add_extent() {
        std::vector<AreaScale> scales;
        scales.reserve(figures_.primitives.size());
        for (PrimitiveFigures& part : figures_.primitives) {
            scales.emplace_back(source(part), part.copies);
            part.micro_triangle_size =
                micro_triangle_size(diagonal_of(used_[part.mesh][part.primitive].box, glm::mat3(1)), part.area,
                                    part.triangles - part.degenerate_triangles);
        }
        std::uint64_t triangles = 0;
        for (const Placement& placement : scene_->placements) {
            const bool has_joints = placement.skin && !scene_->skins[*placement.skin].joints.empty();
            const glm::mat3 pose(has_joints ? scene_->skins[*placement.skin].joints.front() : glm::mat4(1));
            for (std::size_t copy = 0; copy < placement.copies(); ++copy) {
                const glm::mat3 transform = glm::mat3(placement.transform(copy)) * pose;
                for (PrimitiveFigures& part : parts_of(placement)) {
                    const double area = part.area * scales[starts_[part.mesh] + part.primitive].under(transform);
                    const std::uint64_t whole = part.triangles - part.degenerate_triangles;
                    figures_.area += area;
                    triangles += whole;
                    if (copy == 0 && area > 0)
                        part.micro_triangle_size = micro_triangle_size(
                            diagonal_of(used_[part.mesh][part.primitive].box, transform), area, whole);
                }
            }
        }
        const WorldBounds bounds = world_bounds(*scene_, used_);
        figures_.bounds = bounds.box;
        figures_.micro_triangle_size =
            micro_triangle_size(diagonal_of(bounds.box, glm::mat3(1)), figures_.area, triangles);
        if (!bounds.exact)
            figures_.assumptions.push_back({"loose-bounds",
                                            "so many turned copies lie at the edge that the bounds enclose their boxes",
                                            {scene_->file}});
    }

    void add_lods() {
        const auto triangles_of = [this](const Placement& placement) {
            std::uint64_t sum = 0;
            for (const PrimitiveFigures& part : parts_of(placement)) sum += part.triangles * placement.copies();
            return sum;
        };
        for (const LodChain& chain : scene_->lod_chains) {
            LodFigures& lod = figures_.lods.emplace_back(LodFigures{chain.name, {0}});
            for (const std::vector<Placement>& level : chain.coarser) {
                lod.triangles.push_back(0);
                for (const Placement& placement : level) lod.triangles.back() += triangles_of(placement);
            }
        }
        for (const Placement& placement : scene_->placements)
            if (placement.lod_chain) figures_.lods[*placement.lod_chain].triangles[0] += triangles_of(placement);
    }

    const Scene* scene_;
    MeshFigures figures_;
    std::vector<std::size_t> starts_;  ///< For each mesh, its first in the figures' primitives.
    std::vector<std::vector<UsedVertices>> used_;
};

}  // namespace

MeshFigures measure_mesh(const Scene& scene, const std::vector<VertexReuse>& reuse) {
    return Measurer(scene, reuse).measure();
}

}  // namespace drawcost::inline mesh_counts
