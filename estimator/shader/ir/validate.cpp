#include "estimator/shader/ir/validate.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "estimator/shader/ir/flow.h"

namespace drawcost::ir {
namespace {

struct Invalid : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Each check relies on those before it.
class Validator {
public:
    Validator(const Graph& graph, const Declarations& declarations) : graph_(graph), declarations_(declarations) {}

    void run(Form form) const {
        if (graph_.blocks.empty()) throw Invalid("there is no entry block");
        for (NodeId id = 0; id < graph_.size(); ++id) check_references(id);
        for (BlockId block = 0; block < graph_.blocks.size(); ++block) check_terminator(block);
        const Flow flow(graph_.blocks);
        for (BlockId block = 0; block < flow.size(); ++block) {
            require_block(flow[block].reachable || form == Form::lowered, block, "cannot be reached");
            if (flow[block].reachable) check_edges(flow, block, form);
        }
        for (NodeId id = 0; id < graph_.size(); ++id) {
            if (!flow[graph_[id].block].reachable) continue;
            check_types(id);
            for (const NodeId operand : graph_.operands(id)) {
                require_node(dominates(flow, graph_[operand].block, graph_[id].block), id,
                             "has an operand that does not dominate it");
                require_node(graph_[operand].per_draw || !graph_[id].per_draw, id,
                             "is per-draw, but an operand is not");
            }
        }
    }

private:
    void require_node(bool holds, NodeId id, std::string_view fault) const {
        if (!holds) throw Invalid(fmt::format("%{} ({}) {}", id, info_of(graph_[id].op).name, fault));
    }

    static void require_block(bool holds, BlockId block, std::string_view fault) {
        if (!holds) throw Invalid(fmt::format("block{} {}", block, fault));
    }

    static bool dominates(const Flow& flow, BlockId a, BlockId b) {
        return flow[a].reachable && flow.common_dominator(a, b) == a;
    }

    void check_references(NodeId id) const {
        const Node& node = graph_[id];
        require_node(takes_operands(node.op, node.operand_count), id, "has the wrong number of operands");
        require_node(std::size_t{node.first_operand} + node.operand_count <= graph_.operand_pool.size(), id,
                     "has operands outside the pool");
        for (const NodeId operand : graph_.operands(id)) require_node(operand < id, id, "comes before an operand");
        require_node(node.block < graph_.blocks.size(), id, "is in no block");
        require_node(node.site < declarations_.sites.size(), id, "has an unknown site");
        require_node(node.resource == none || node.resource < declarations_.resources.size(), id,
                     "has an unknown resource");
        require_node(!node.per_draw || node.block == 0, id, "is per-draw, but not in the entry");
        require_node(!node.per_draw || has(node.op, property::hoistable) || node.op == Op::load, id,
                     "cannot be per-draw");
        const std::vector<NodeId>& phis = graph_.blocks[node.block].parameters;
        require_node(node.op != Op::phi || (node.imm < phis.size() && phis[node.imm] == id), id,
                     "is not a parameter of its block");
    }

    void check_terminator(BlockId id) const {
        const Block& block = graph_.blocks[id];
        const auto is_node = [&](NodeId node) { return node < graph_.size(); };
        for (const NodeId phi : block.parameters)
            require_block(is_node(phi) && graph_[phi].op == Op::phi && graph_[phi].block == id, id,
                          "has a parameter that is not its phi");
        for (const BlockId next : block.next())
            require_block(next > 0 && next < graph_.blocks.size(), id, "leads to no block");
        require_block(std::ranges::all_of(block.arguments, is_node), id, "passes an unknown value");
        require_block(!block.branches() || (is_node(block.condition) && graph_[block.condition].type == Type::boolean),
                      id, "branches on something other than a boolean");
        require_block(id + 1 < graph_.blocks.size() || block.next().empty(), id, "is the exit, but leads on");
    }

    void check_edges(const Flow& flow, BlockId id, Form form) const {
        const Block& block = graph_.blocks[id];
        require_block(!block.next().empty() || id + 1 == flow.size(), id, "ends, but is not the exit");
        require_block(!block.branches() || dominates(flow, graph_[block.condition].block, id), id,
                      "branches on a value that does not dominate it");
        for (const BlockId next : block.next()) {
            const std::vector<NodeId>& phis = graph_.blocks[next].parameters;
            require_block(!block.branches() || flow[next].predecessors.size() == 1, id, "has a critical edge");
            require_block(next > id || dominates(flow, next, id), id,
                          "jumps back to a block that does not dominate it");
            require_block(block.arguments.size() == phis.size(), id, "passes the wrong number of values");
            for (std::size_t i = 0; i < phis.size(); ++i) {
                const Node& argument = graph_[block.arguments[i]];
                require_block(argument.type == graph_[phis[i]].type, id, "passes a value of the wrong type");
                require_block(dominates(flow, argument.block, id), id, "passes a value that does not dominate it");
            }
        }
        if (!flow.is_header(id)) return;
        require_block(flow[id].predecessors.size() == 2, id, "starts a loop without one entry and one latch");
        for (BlockId member = id; form == Form::flattened && member <= flow[id].latch; ++member)
            require_block(flow.in_loop(member, id), member, "lies among the blocks of a loop that it is not in");
    }

    void check_types(NodeId id) const {
        const Node& node = graph_[id];
        const auto type_of = [&](std::size_t operand) { return graph_[graph_.operand(id, operand)].type; };
        if (node.op == Op::select || node.op == Op::discard)
            require_node(type_of(0) == Type::boolean, id, "has a condition that is not a boolean");
        if (node.op == Op::select)
            require_node(type_of(1) == node.type && type_of(2) == node.type, id, "chooses between other types");
        if (is_comparison(node.op))
            require_node(node.type == Type::boolean && type_of(0) == type_of(1), id,
                         "does not compare one type to a boolean");
        else if (is_commutative(node.op))
            require_node(type_of(0) == node.type && type_of(1) == node.type, id, "mixes types");
    }

    const Graph& graph_;
    const Declarations& declarations_;
};

}  // namespace

std::optional<std::string> validate(const Graph& graph, const Declarations& declarations, Form form) {
    try {
        Validator(graph, declarations).run(form);
        return std::nullopt;
    } catch (const Invalid& error) {
        return error.what();
    }
}

}  // namespace drawcost::ir
