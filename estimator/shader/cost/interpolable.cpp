#include "estimator/shader/cost/interpolable.h"

#include <algorithm>

namespace drawcost::shader {

namespace {

/// Looks through what costs no instruction of its own.
NodeId unmodified(const ir::Graph& graph, NodeId id) {
    while (graph[id].op == Op::fneg || graph[id].op == Op::resize) id = graph.operand(id, 0);
    return id;
}

}  // namespace

InterpolableWork find_interpolable_work(const Program& program) {
    const ir::Graph& graph = program.graph;
    ir::Flags linear(graph.size());
    ir::Flags result(graph.size());
    const auto is_known = [&](NodeId id) { return linear[id] || graph[id].per_draw; };
    const auto is_per_draw = [&](NodeId id) { return graph[id].per_draw; };
    InterpolableWork work;
    int multiplies = 0;
    int adds = 0;
    for (NodeId id = 0; id < graph.size(); ++id) {
        const Op op = graph[id].op;
        if (!program.live[id] || graph[id].per_draw) continue;
        const std::span<const NodeId> operands = graph.operands(id);
        if (op == Op::input) {
            linear[id] = program.resource_of(id).role == ir::Role::ordinary && !program.resource_of(id).flat;
        } else if (op == Op::fadd || op == Op::fneg || op == Op::resize ||
                   (op == Op::fmul && std::ranges::any_of(operands, is_per_draw))) {
            linear[id] = std::ranges::all_of(operands, is_known);
        }
        if (linear[id]) {
            multiplies += op == Op::fmul ? 1 : 0;
            adds += op == Op::fadd ? 1 : 0;
            if (op == Op::fmul && work.where.line == 0) work.where = program.declarations.locate(graph[id].site);
            continue;
        }
        for (const NodeId operand : operands) {
            const NodeId source = unmodified(graph, operand);
            result[source] = linear[source] && graph[source].op != Op::input;
        }
    }
    work.instructions = std::max(multiplies, adds);  // One of each makes a multiply-add.
    work.results = static_cast<int>(std::ranges::count(result, true, &ir::Flag::is_set));
    return work;
}

}  // namespace drawcost::shader
