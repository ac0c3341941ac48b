#include "estimator/shader/control.h"

#include <fmt/core.h>

#include <algorithm>

#include "estimator/ir/trip_count.h"

namespace drawcost::shader {
namespace {

std::string name_of(const Program& program, const ir::Node& uniform) {
    const auto found = program.declarations.uniform_names.find({uniform.resource, uniform.imm});
    return found == program.declarations.uniform_names.end() || found->second.empty() ? "uniform" : found->second;
}

/// Expresses the trips as `scale * uniform + offset`, if they are that.
void fit_formula(const Program& program, const ir::Loop& loop, NodeId uniform, const ir::KnownUniforms& known,
                 ir::TripCounter& counter, OpenLoop& open) {
    const ir::Node& bound = program.graph[uniform];
    const auto trips_at = [&](double value) {
        const auto with_value = [&](const ir::Node& node) {
            return node.resource == bound.resource && node.imm == bound.imm ? ir::bits_of(node.type, value)
                                                                            : known(node);
        };
        constexpr int enough = 4096;
        return counter.count(program.graph, loop, with_value, enough);
    };
    const std::optional<int> at_4 = trips_at(4);
    const std::optional<int> at_8 = trips_at(8);
    const std::optional<int> at_12 = trips_at(12);
    if (!at_4 || !at_8 || !at_12 || *at_8 <= *at_4 || *at_12 - *at_8 != *at_8 - *at_4) return;
    open.variable = name_of(program, bound);
    open.trips_per_unit = (*at_8 - *at_4) / 4.0;
    open.trips_at_zero = 2 * *at_4 - *at_8;
}

void resolve_loop(const Program& program, BlockId header, const ir::KnownUniforms& known, ir::TripCounter& counter,
                  Control& control) {
    const ir::Loop loop =
        ir::describe_loop(program.graph, program.flow[header].predecessors[0], program.flow[header].latch);
    const std::optional<int> counted = counter.count(program.graph, loop, known);
    const std::vector<NodeId> uniforms = ir::bounding_uniforms(program.graph, loop);
    const bool all_given =
        std::ranges::all_of(uniforms, [&](NodeId id) { return known(program.graph[id]).has_value(); });
    control.trips[header] = counted.value_or(default_trips);
    const auto is_divergent = [&](const ir::LoopExit& exit) { return program.divergent[exit.condition]; };
    if (counted && all_given && std::ranges::none_of(loop.exits, is_divergent)) control.fewest_trips[header] = *counted;
    if (counted && uniforms.empty()) return;

    OpenLoop open{.where = program.declarations.locate(program.graph.blocks[header].loop_site),
                  .trips = control.trips[header],
                  .assumed = !counted};
    for (const NodeId uniform : uniforms) {
        open.bound_by += (open.bound_by.empty() ? "" : ", ") + name_of(program, program.graph[uniform]);
        if (open.variable.empty()) fit_formula(program, loop, uniform, known, counter, open);
    }
    std::string message;
    if (uniforms.empty())
        message = fmt::format("this loop's end depends on data; {} trips are assumed", open.trips);
    else if (counted && all_given)
        message = fmt::format("this loop makes {} trips with the given {}", open.trips, open.bound_by);
    else
        message = fmt::format("this loop is bounded by {}; {} trips are assumed (set them with --assume {}=N)",
                              open.bound_by, open.trips,
                              open.variable.empty() ? name_of(program, program.graph[uniforms[0]]) : open.variable);
    note_once(control.assumptions, {"loop-trips", message, open.where});
    control.open_loops[header] = std::move(open);
}

/// Keeps every cost a finite number.
void check_nested_trips(const ir::Flow& flow, const Control& control, BlockId header) {
    constexpr double most = 1e30;
    double trips = 1;
    for (BlockId loop = header; loop != none; loop = flow[loop].outer_loop) trips *= control.trips[loop] + 1;
    if (trips > most) throw ir::TooLarge(fmt::format("its loops inside one another make over {} trips", most));
}

}  // namespace

bool names_uniform(std::string_view given, std::string_view full_name) {
    if (!full_name.ends_with(given)) return false;
    return full_name.size() == given.size() || full_name[full_name.size() - given.size() - 1] == '.';
}

Control resolve_control(const Program& program, const std::map<std::string, double>& assumed) {
    const ir::Flow& flow = program.flow;
    Control control{.trips = std::vector<double>(flow.size()),
                    .fewest_trips = std::vector<double>(flow.size()),
                    .only_way = std::vector<BlockId>(flow.size(), none)};
    const ir::KnownUniforms known = [&](const ir::Node& uniform) -> std::optional<ir::Bits> {
        // The longest name wins, so that "light.count" can differ from "count".
        const std::pair<const std::string, double>* best = nullptr;
        for (const auto& given : assumed)
            if (names_uniform(given.first, name_of(program, uniform)) &&
                (!best || given.first.size() > best->first.size()))
                best = &given;
        if (!best) return std::nullopt;
        return ir::bits_of(uniform.type, best->second);
    };
    ir::TripCounter counter;
    for (BlockId id = 0; id < flow.size(); ++id) {
        const ir::Block& block = program.graph.blocks[id];
        if (flow.is_header(id)) {
            resolve_loop(program, id, known, counter, control);
            check_nested_trips(flow, control, id);
        }
        if (!block.branches() || (assumed.empty() && !program.graph.is_constant(block.condition))) continue;
        const std::optional<ir::Bits> value = ir::known_value(program.graph, block.condition, known);
        if (value) control.only_way[id] = block.successors.at(*value != 0 ? 0 : 1);
    }
    return control;
}

}  // namespace drawcost::shader
