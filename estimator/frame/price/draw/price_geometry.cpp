#include <numeric>

#include "estimator/frame/price/draw/engines.h"
#include "estimator/frame/price/draw/price_draw.h"
#include "estimator/frame/price/pass/bins.h"

namespace drawcost::inline frame_model {
namespace {

/// What a draw with no vertex buffer keeps in the cache.
constexpr double bufferless_bytes = 32;
/// Four 32-bit floats.
constexpr double position_bytes = 16;
/// A tiler bins each primitive at the level of its hierarchy where it touches about this many bins at most.
constexpr double most_list_entries = 2;

double total_bytes(const std::vector<InterfaceUse>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, const InterfaceUse& value) { return sum + value.bytes.real(); });
}

/// What one copy of a mesh gives the vertex shader.
struct MeshInput {
    double vertices = 0;
    double indices = 0;  ///< Bytes, as are the rest.
    double position = 0;
    double rest = 0;
    double instance = 0;
};

MeshInput input_of(const DrawContext& draw) {
    MeshInput input{.vertices = real(draw.counts.vertices_shaded) / real(draw.counts.copies)};
    if (const auto* mesh = draw.bound.call.as<MeshDraw>()) {
        const Primitive* primitive = draw.bound.primitive;
        input.vertices = primitive->whole_vertices();
        input.indices = primitive->whole_index_bytes();
        input.position = primitive->position_stream_size();
        input.rest = primitive->vertex_size() - input.position;
        input.position += mesh->morph_stride.real();
        input.instance = mesh->instance_stride.real();
    } else if (const auto* numbers = draw.bound.call.as<SyntheticDraw>()) {
        input.indices = real(numbers->triangles) * 3 * (input.vertices / real(numbers->calls) > 65536 ? 4 : 2);
        input.position = std::min(numbers->vertex_size.real(), 12.0);
        input.rest = numbers->vertex_size.real() - input.position;
    }
    // Attributes that the shader does not read stay in memory, unless they share a stream with the position.
    double read = 0;
    for (const InterfaceUse& attribute : stage_cost(draw.program, Stage::vertex).traits.inputs)
        if (!attribute.feeds_position) read += 4 * attribute.components;
    input.rest = std::min(input.rest, read);
    return input;
}

class GeometryPricer {
public:
    GeometryPricer(const DrawContext& draw, PricedDraw& priced)
        : draw_(draw),
          machine_(draw.machine),
          counts_(draw.counts),
          priced_(priced),
          out_(priced.counters),
          input_(input_of(draw)) {}

    void price() {
        if (machine_.pipeline.rendering == Rendering::tiles)
            price_for_tiles();
        else if (machine_.pipeline.rendering == Rendering::bins && !draw_.pass.cost.direct)
            price_for_bins();
        else
            price_directly();
    }

private:
    /// With multiview, what does not depend on the eye is done once.
    [[nodiscard]] double shared_views() const { return draw_.pass.source.multiview ? draw_.pass.cost.views : 1; }

    /// Adds the work, and the starting of the draw's calls, to the non-fragment queue.
    void enqueue(const Pace& pace) {
        out_.draw_calls = whole(real(counts_.calls) / shared_views());
        const Cycles starting{real(out_.draw_calls) * machine_.guess[Unknown::draw_clocks]};
        out_.non_fragment_queue += pace.cycles + starting;
        out_[pace.limit] += pace.cycles;
        out_[Limit::overhead] += starting;
    }

    [[nodiscard]] Pace culling_pace(double primitives, Limit limit) const {
        return {{primitives * machine_.guess[Unknown::primitive_clocks]}, limit};
    }

    /// Every vertex is shaded whole, once, and nothing of it goes back to memory.
    void price_directly() {
        const double vertices = real(counts_.vertices_shaded);
        out_.positions_shaded = out_.varyings_shaded = counts_.vertices_shaded;
        Pace pace{{}, Limit::vertex_shading};
        for (const PartCost& part : stage_cost(draw_.program, Stage::vertex).parts)
            if (part.part == Part::main || !machine_.gpu.core.instructions.compiler.bins_with_position)
                pace.cycles += run(part, vertices);
        later_stages(pace.cycles);
        const double fetched = vertices / shared_views();
        out_.read.geometry += fetch(fetched, fetched, real(counts_.copies) / shared_views());
        priced_.non_fragment_bytes = out_.bytes();
        pace.at_least(machine_.pipeline.engines
                          ? geometry_engine_pace(draw_, fetched * (input_.position + input_.rest))
                          : culling_pace(real(counts_.primitives.input()), Limit::primitive_culling));
        enqueue(pace);
    }

    /// The binning pass shades positions and keeps only which bins show each triangle. Each bin then fetches and
    /// shades its own triangles' vertices again, whole, in the fragment queue.
    void price_for_bins() {
        const ShaderCost& vertex = stage_cost(draw_.program, Stage::vertex);
        const PartCost* position = vertex.find(Part::position);
        const double shared = shared_views();
        const double positions = real(counts_.vertices_shaded);
        const BinLayout layout{draw_.pass.cost.tile, std::max(draw_.pass.cost.bins, 1)};
        const double visible = real(counts_.primitives.visible);
        const double visits = std::min(counts_.extents.tile_visits(layout.bin), visible * layout.count);
        const Bytes visibility = bytes_of(visits * machine_.guess[Unknown::tile_list_bytes]);

        Pace binning{{}, Limit::vertex_shading};
        if (!vertex.parts.empty()) binning.cycles = run(position ? *position : vertex.parts.front(), positions);
        later_stages(binning.cycles);
        binning.at_least(culling_pace(real(counts_.primitives.input()), Limit::tiler));
        out_.read.geometry += fetch(positions / shared, 0, real(counts_.copies) / shared);
        out_.written.geometry += visibility;
        priced_.non_fragment_bytes = out_.bytes();
        enqueue(binning);

        const double again = real(counts_.visible_vertices_shaded) * share_of(visits, visible);
        out_.positions_shaded = counts_.vertices_shaded + whole(again);
        out_.varyings_shaded = whole(again);
        Pace rendering{{}, Limit::vertex_shading};
        for (const PartCost& part : vertex.parts)
            if (part.part != Part::position) rendering.cycles += run(part, again);
        rendering.at_least(culling_pace(visits, Limit::primitive_culling));
        const double index_share = share_of(visits, real(counts_.primitives.input()));
        out_.read.geometry +=
            visibility + fetch(again / shared, again / shared, real(counts_.copies) * index_share / shared);
        const Cycles replaying{replayed_calls(counts_, layout) / shared * machine_.guess[Unknown::draw_clocks]};
        out_.fragment_queue += rendering.cycles + replaying;
        out_[rendering.limit] += rendering.cycles;
        out_[Limit::overhead] += replaying;
    }

    void price_for_tiles() {
        const ShaderCost& vertex = stage_cost(draw_.program, Stage::vertex);
        const bool more_stages = draw_.bound.has_later_stages();
        const bool splits = vertex.find(Part::position) != nullptr && !more_stages;
        const double varying_bytes = this->varying_bytes();
        const double shared = shared_views();
        const double positions = real(counts_.vertices_shaded);
        const double visible = real(counts_.visible_vertices_shaded);
        const double survivors = varying_bytes > 0 ? visible / shared : 0;
        const double varyings = splits ? survivors : positions;
        const double deferred = splits ? deferred_share() : 0;

        out_.positions_shaded = counts_.vertices_shaded;
        out_.varyings_shaded = whole(varyings);
        Cycles shading;
        for (const PartCost& part : vertex.parts)
            shading += run(part, splits && part.part == Part::varying ? varyings * (1 - deferred) : positions);
        if (deferred > 0) shade_in_tiles(vertex, visible * deferred, varyings * deferred);
        const double amplified = more_stages ? later_stages(shading) : 1;

        const double entries = std::min(counts_.extents.tile_visits(draw_.pass.cost.tile),
                                        most_list_entries * real(counts_.primitives.visible));
        const double lists = entries * machine_.guess[Unknown::tile_list_bytes];
        const double kept = (1 - deferred) * amplified;
        const double all_stored = stored(positions, input_.vertices * real(counts_.copies), varying_bytes);
        const double visible_stored = stored(visible, real(counts_.visible_vertices), varying_bytes);
        const double positions_written = deferred > 0 ? visible_stored : all_stored;
        const double varyings_written = splits ? visible_stored / shared : all_stored;
        out_.written.geometry +=
            bytes_of((positions_written * position_bytes + varyings_written * varying_bytes) * kept + lists);
        out_.read.geometry += fetch(positions / shared, varyings, real(counts_.copies) / shared);
        priced_.non_fragment_bytes = out_.bytes();
        out_.read.geometry += bytes_of(visible_stored * (position_bytes + varying_bytes) * kept + lists);
        if (deferred > 0)
            out_.read.geometry +=
                bytes_of(visible * deferred * input_.position * machine_.miss_chance(mesh_bytes(draw_.bound)));

        Pace pace{shading, Limit::vertex_shading};
        pace.at_least(culling_pace(real(counts_.primitives.input()), Limit::tiler));
        enqueue(pace);
    }

    /// What the last geometry stage writes for a vertex. A generic one writes whatever the fragment shader reads.
    [[nodiscard]] double varying_bytes() const {
        const ShaderProgram& program = draw_.bound.program;
        for (const Stage stage : {Stage::geometry, Stage::tess_evaluation, Stage::vertex})
            if (program.has(stage) && (stage != Stage::vertex || !program.has_generic_vertex_stage))
                return total_bytes(stage_cost(draw_.program, stage).traits.outputs);
        return total_bytes(stage_cost(draw_.program, Stage::fragment).traits.inputs);
    }

    /// A vertex that is shaded again is written to the same place, which costs nothing while that is still cached.
    [[nodiscard]] double stored(double shaded, double distinct, double varying_bytes) const {
        return std::lerp(std::min(distinct, shaded), shaded,
                         machine_.miss_chance(input_.vertices * (position_bytes + varying_bytes)));
    }

    /// Of the visible primitives, those small enough to be shaded in their tiles and not written out.
    [[nodiscard]] double deferred_share() const {
        return share_of(real(counts_.extents.boxes_within(machine_.pipeline.deferred_vertex_side)),
                        real(counts_.primitives.visible));
    }

    Cycles run(const PartCost& part, double threads, Stage stage = Stage::vertex) {
        ThreadWork thread = thread_work(part, stage, counts_);
        thread.waiting = machine_.memory_latency();
        if (threads > 0) priced_.longest_vertex = std::max(priced_.longest_vertex, machine_.lifetime(thread));
        return priced_.run(machine_, thread, machine_.pace(thread).cycles, threads);
    }

    void shade_in_tiles(const ShaderCost& vertex, double positions, double varyings) {
        const double tiles = std::min(
            counts_.extents.tile_visits(draw_.pass.cost.tile) / real(counts_.primitives.visible), most_list_entries);
        out_.positions_shaded += whole(positions * tiles);
        out_.varyings_shaded += whole(varyings * (tiles - 1));
        for (const PartCost& part : vertex.parts) {
            const Cycles clocks = run(part, (part.part == Part::varying ? varyings : positions) * tiles);
            out_.fragment_queue += clocks;
            out_[Limit::vertex_shading] += clocks;
        }
    }

    /// Runs the tessellation and geometry stages, which on a tiler pass their vertices on through memory. Returns the
    /// vertices that come out for each one that went in.
    double later_stages(Cycles& shading) {
        const AmplificationState& amplification = draw_.bound.state.amplification;
        double triangles = real(counts_.triangles);
        double vertices = real(counts_.vertices_shaded);
        Stage writer = Stage::vertex;
        const auto stage = [&](Stage next, double threads, double vertices_out) {
            if (draw_.bound.program.has(next)) {
                const Bytes handed = bytes_of(
                    vertices * (position_bytes + total_bytes(stage_cost(draw_.program, writer).traits.outputs)));
                if (!machine_.pipeline.engines) {
                    out_.written.geometry += handed;
                    out_.read.geometry += handed;
                }
                for (const PartCost& part : stage_cost(draw_.program, next).parts) shading += run(part, threads, next);
                writer = next;
            }
            vertices = vertices_out;
        };
        if (amplification.tessellation_factor > 0) {
            const double control_points =
                triangles * std::max(stage_cost(draw_.program, Stage::tess_control).traits.output_vertices, 3);
            stage(Stage::tess_control, control_points, control_points);
            // Euler's formula, for a patch with so many segments on each side.
            const double pieces = real(amplification.tessellated_triangles());
            const double points = triangles * ((pieces + 3 * amplification.tessellation_factor) / 2 + 1);
            stage(Stage::tess_evaluation, points, points);
            triangles *= pieces;
        }
        if (amplification.geometry_triangles > 0)
            stage(Stage::geometry, triangles, triangles * (amplification.geometry_triangles + 2));
        return share_of(vertices, real(counts_.vertices_shaded));
    }

    /// The first copy of a mesh comes from memory. Further copies, and vertices shaded twice, may still be cached.
    Bytes fetch(double positions, double varyings, double copies) {
        const double wanted = input_.indices * copies + positions * input_.position + varyings * input_.rest;
        const double distinct =
            std::min(wanted, input_.indices + std::min(positions, input_.vertices) * input_.position +
                                 std::min(varyings, input_.vertices) * input_.rest);
        const double missed = distinct * draw_.mesh_miss_chance + (wanted - distinct) * machine_.miss_chance(distinct);
        priced_.cached_lines += (wanted - missed) / cache_line_bytes;
        return bytes_of(missed + copies * input_.instance);
    }

    const DrawContext& draw_;
    const Machine& machine_;
    const DrawCounts& counts_;
    PricedDraw& priced_;
    Counters& out_;
    MeshInput input_;
};

}  // namespace

double mesh_bytes(const BoundDraw& draw) {
    if (const Primitive* primitive = draw.primitive)
        return primitive->whole_vertices() * primitive->vertex_size() + primitive->whole_index_bytes();
    const auto* synthetic = draw.call.as<SyntheticDraw>();
    return synthetic ? real(synthetic->triangles) * synthetic->vertex_size.real() : bufferless_bytes;
}

void price_geometry(const DrawContext& draw, PricedDraw& priced) {
    priced.counters.primitives = draw.counts.primitives;
    GeometryPricer(draw, priced).price();
}

}  // namespace drawcost::inline frame_model
