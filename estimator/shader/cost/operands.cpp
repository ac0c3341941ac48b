// What it takes to bring constants and uniforms to the instructions that read them.
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "estimator/shader/cost/selection.h"

namespace drawcost::shader {
namespace {

/// Such a constant is part of the instruction, and takes none of its slots for constants.
bool is_inline(const ir::Node& node, const CompilerTraits& traits) {
    if (node.op != Op::constant) return node.op == Op::undefined;
    if (node.imm == 0 || node.type == Type::boolean) return true;
    if (!traits.has_inline_constants) return false;
    if (!ir::is_float(node.type)) return node.imm <= 64;
    const double size = std::abs(node.real());
    return size == 0.5 || size == 1 || size == 2 || size == 4;
}

void move_extra_constants(const Generation& generation, NodeId id) {
    const ir::Graph& graph = generation.program.graph;
    absl::InlinedVector<NodeId, 4> fixed;
    for (const NodeId source : generation.choices[id].sources)
        if (graph[source].per_draw && !is_inline(graph[source], generation.traits) &&
            std::ranges::count(fixed, source) == 0)
            fixed.push_back(source);
    generation.emit(InstructionClass::constant_move, id,
                    static_cast<double>(fixed.size()) - generation.traits.constant_operands);
}

}  // namespace

void emit_operand_moves(const Generation& generation) {
    const ir::Graph& graph = generation.program.graph;
    absl::flat_hash_set<std::pair<ir::ResourceId, std::uint64_t>> lines;
    for (NodeId id = 0; id < graph.size(); ++id) {
        const Choice& choice = generation.choices[id];
        if (!choice.needed) continue;
        if (choice.issues && generation.traits.constant_operands > 0) move_extra_constants(generation, id);
        if (graph[id].op == Op::uniform && !generation.traits.hoists_uniform_work &&
            lines.emplace(graph[id].resource, graph[id].imm / 4).second)
            generation.emit(InstructionClass::uniform_line, id);
    }
}

}  // namespace drawcost::shader
