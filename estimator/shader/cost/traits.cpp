#include "estimator/shader/cost/traits.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "estimator/shader/cost/interpolable.h"

namespace drawcost::shader {
namespace {

using ir::Role;
using ir::Space;

struct Coordinate {
    CoordinateSource source = CoordinateSource::uniform;
    ir::ResourceId varying = none;
    bool operator==(const Coordinate&) const = default;
};

Coordinate combined(const Coordinate& a, const Coordinate& b) {
    if (a.source == CoordinateSource::uniform) return b;
    return b.source == CoordinateSource::uniform || a == b ? a : Coordinate{CoordinateSource::dependent};
}

Coordinate trace_coordinate(const Program& program, NodeId id, const std::vector<Coordinate>& known) {
    const ir::Graph& graph = program.graph;
    if (!program.divergent[id]) return {};
    switch (graph[id].op) {
        case Op::input: return {CoordinateSource::varying, graph[id].resource};
        case Op::system_value:
            return {program.resource_of(id).role == Role::frag_coord ? CoordinateSource::screen
                                                                     : CoordinateSource::dependent};
        case Op::fadd:
        case Op::fmul:
        case Op::fneg:
        case Op::fabs:
        case Op::fmin:
        case Op::fmax:
        case Op::saturate:
        case Op::fract:
        case Op::floor:
        case Op::reciprocal:  // A projection.
        case Op::select:
        case Op::resize:
        case Op::iadd:
        case Op::float_to_int:
        case Op::float_to_uint: {
            Coordinate coordinate;
            for (const NodeId operand : graph.operands(id)) coordinate = combined(coordinate, known[operand]);
            return coordinate;
        }
        default: return {CoordinateSource::dependent};
    }
}

void add_texture(const Program& program, NodeId id, double frequency, const std::vector<Coordinate>& coordinates,
                 ShaderTraits& traits) {
    using ir::TextureAccess;
    const ir::Node& node = program.graph[id];
    const ir::TextureForm form = node.texture();
    traits.reads_color_buffer |= form.access == TextureAccess::color_buffer;
    if (form.access != TextureAccess::sample && form.access != TextureAccess::gather &&
        form.access != TextureAccess::fetch)
        return;

    Coordinate coordinate;
    for (const NodeId operand : program.graph.operands(id).subspan(2, form.coordinates))
        coordinate = combined(coordinate, coordinates[operand]);
    static const ir::Resource unknown{.name = "texture"};
    const std::vector<ir::Resource>& resources = program.declarations.resources;
    const ir::Resource& resource = node.resource == none ? unknown : resources[node.resource];
    const TextureRead use{
        .name = resource.name,
        .set = resource.set,
        .binding = resource.binding,
        .samples = frequency,
        .source = coordinate.source,
        .varying_location = coordinate.varying == none ? -1 : resources[coordinate.varying].location,
        .filtered = form.access != TextureAccess::fetch,
        .implicit_level = form.access == TextureAccess::sample && form.level != ir::TextureLevel::given,
        .depth_compare = form.depth_compare,
        .is_16_bit = node.type == Type::f16,
        .where = program.declarations.locate(node.site)};
    const auto key = [](const TextureRead& u) {
        return std::tie(u.name, u.set, u.binding, u.source, u.varying_location, u.filtered, u.implicit_level,
                        u.depth_compare);
    };
    const auto same =
        std::ranges::find_if(traits.textures, [&](const TextureRead& other) { return key(other) == key(use); });
    if (same == traits.textures.end())
        traits.textures.push_back(use);
    else
        same->samples += frequency;
}

/// The scalars of each input or output, by resource and then by offset.
using Interface = std::map<ir::ResourceId, std::map<std::uint64_t, NodeId>>;

void add_interface(const Program& program, const Interface& used, bool feeds_position,
                   std::vector<InterfaceUse>& list) {
    for (const auto& [id, scalars] : used) {
        const ir::Resource& resource = program.declarations.resources[id];
        const ir::Node& first = program.graph[scalars.begin()->second];
        auto use = std::ranges::find(list, id, &InterfaceUse::id);
        if (use == list.end()) {
            list.push_back({.name = resource.name,
                            .location = resource.location,
                            .is_16_bit = first.type == Type::f16,
                            .where = program.declarations.locate(first.site),
                            .id = id});
            use = std::prev(list.end());
        }
        use->feeds_position |= feeds_position;
        for (const auto& [offset, node] : scalars) {
            if (std::ranges::find(use->scalars, offset) != use->scalars.end()) continue;
            use->scalars.push_back(static_cast<std::uint32_t>(offset));
            ++use->components;
            use->bytes += Bytes{static_cast<std::uint64_t>(ir::byte_size(program.graph[node].type))};
        }
    }
}

/// The inputs that a position output is computed from.
Interface position_inputs(const Program& program) {
    const auto is_position = [&](const ir::Node& node) {
        return node.op == Op::output && program.declarations.resources[node.resource].role == Role::position;
    };
    const ir::Flags needed = ir::find_live(program.graph, program.declarations, program.flow, is_position).nodes;
    Interface inputs;
    for (NodeId id = 0; id < program.graph.size(); ++id)
        if (needed[id] && program.graph[id].op == Op::input)
            inputs[program.graph[id].resource][program.graph[id].imm] = id;
    return inputs;
}

}  // namespace

void add_traits(const Program& program, std::span<const double> frequencies, ShaderTraits& traits) {
    const ir::Declarations& declarations = program.declarations;
    Interface inputs;
    Interface outputs;
    std::vector<Coordinate> coordinates(program.graph.size());
    for (NodeId id = 0; id < program.graph.size(); ++id) {
        const ir::Node& node = program.graph[id];
        if (!program.live[id] || node.per_draw) continue;
        coordinates[id] = trace_coordinate(program, id, coordinates);
        const Role role =
            node.op == Op::input || node.op == Op::output ? program.resource_of(id).role : Role::per_thread_id;
        if (role == Role::ordinary) (node.op == Op::input ? inputs : outputs)[node.resource][node.imm] = id;
        if (node.op == Op::texture) add_texture(program, id, frequencies[node.block], coordinates, traits);
        if (node.op == Op::discard && !std::exchange(traits.discards, true))
            traits.discard_at = declarations.locate(node.site);
        if (role == Role::depth && !std::exchange(traits.writes_depth, true))
            traits.depth_write_at = declarations.locate(node.site);
        traits.writes_coverage |= role == Role::coverage;
        traits.reads_color_buffer |= role == Role::color_buffer;
        traits.has_barriers |= node.op == Op::barrier;
        const bool writes_memory = node.op == Op::store || node.op == Op::atomic;
        traits.has_side_effects |=
            node.op == Op::image_store || (writes_memory && program.resource_of(id).space == Space::storage);
    }
    add_interface(program, inputs, false, traits.inputs);
    add_interface(program, outputs, false, traits.outputs);
    if (declarations.stage == Stage::vertex) add_interface(program, position_inputs(program), true, traits.inputs);
    if (declarations.stage == Stage::fragment) traits.interpolable = find_interpolable_work(program);

    traits.forces_early_tests = declarations.early_fragment_tests;
    traits.workgroup_size = declarations.workgroup_size;
    traits.workgroup_size_is_placeholder = declarations.workgroup_size_is_placeholder;
    traits.output_vertices = declarations.output_vertices;
    traits.shared_memory = {};
    for (const ir::Resource& resource : declarations.resources)
        if (resource.space == Space::shared) traits.shared_memory += Bytes{4} * resource.scalars;
}

}  // namespace drawcost::shader
