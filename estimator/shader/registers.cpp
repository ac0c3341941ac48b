// Register pressure, without allocating: the peak of live values under the better of two orders.
#include <algorithm>
#include <numeric>

#include "estimator/shader/selection.h"

namespace drawcost::shader {
namespace {

enum class Order {
    as_written,
    on_demand,  ///< Each value just before its first use, as a compiler short of registers would have it.
};

class Pressure {
public:
    Pressure(const Generation& generation, const std::vector<std::vector<NodeId>>& nodes_in)
        : program_(generation.program),
          graph_(program_.graph),
          choices_(generation.choices),
          reads_inputs_first_(generation.traits.reads_inputs_first),
          nodes_in_(nodes_in),
          born_(graph_.size(), none),
          dies_(graph_.size(), 0),
          dies_in_loop_(graph_.size(), 0),
          last_exit_(program_.flow.size()),
          block_end_(program_.flow.size()) {}

    double peak(Order order) {
        for (NodeId id = 0; reads_inputs_first_ && id < graph_.size(); ++id)
            if (choices_[id].needed && graph_[id].op == Op::input && graph_[id].operand_count == 0) born_[id] = clock_;
        for (BlockId block = 0; block < program_.flow.size(); ++block) schedule(block, order);
        for (NodeId id = 0; id < graph_.size(); ++id)
            if (born_[id] != none)
                for (const NodeId source : choices_[id].sources) use(source, program_.place[id], born_[id]);
        for (BlockId block = 0; block < program_.flow.size(); ++block)
            program_.for_each_argument(block, [&](NodeId, NodeId value) { use(value, block, block_end_[block]); });

        std::vector<int> change(clock_ + 1);
        for (NodeId id = 0; id < graph_.size(); ++id) {
            if (born_[id] == none || dies_[id] <= born_[id] || graph_[id].op == Op::texture) continue;
            change[born_[id]] += ir::byte_size(graph_[id].type);
            change[dies_[id]] -= ir::byte_size(graph_[id].type);
            // What leaves a loop is dead from the last way out until the loop's end.
            const BlockId loop = program_.flow[program_.place[id]].loop;
            if (loop == none) continue;
            const std::uint32_t idle_from = std::max({born_[id], dies_in_loop_[id], last_exit_[loop]});
            const std::uint32_t idle_until = block_end_[program_.flow[loop].latch];
            if (idle_from >= idle_until || dies_[id] <= idle_until) continue;
            change[idle_from] -= ir::byte_size(graph_[id].type);
            change[idle_until + 1] += ir::byte_size(graph_[id].type);
        }
        std::partial_sum(change.begin(), change.end(), change.begin());
        return *std::ranges::max_element(change) / 4.0;
    }

private:
    [[nodiscard]] bool waits_for_use(NodeId id, Order order) const {
        const Op op = graph_[id].op;
        if (op == Op::phi || ir::is_effect(op)) return false;
        return order == Order::on_demand || op == Op::input || op == Op::system_value;
    }

    void schedule(BlockId block, Order order) {
        for (const NodeId id : nodes_in_[block])
            if (!waits_for_use(id, order) && graph_[id].op != Op::output) issue(id, block);
        for (auto id = nodes_in_[block].rbegin(); id != nodes_in_[block].rend(); ++id)
            if (graph_[*id].op == Op::output)
                for (const NodeId source : choices_[*id].sources) issue(source, block);
        program_.for_each_argument(block, [&](NodeId, NodeId value) { issue(value, block); });
        for (auto id = nodes_in_[block].rbegin(); id != nodes_in_[block].rend(); ++id) issue(*id, block);
        block_end_[block] = ++clock_;
        const BlockId loop = program_.flow[block].loop;
        for (const BlockId next : graph_.blocks[block].next())
            if (!program_.flow.in_loop(next, loop)) last_exit_[loop] = clock_;
    }

    /// Issues `root` after whatever of this block it still needs.
    void issue(NodeId root, BlockId block) {
        const auto is_pending = [&](NodeId id) {
            return born_[id] == none && !graph_[id].per_draw && program_.place[id] == block;
        };
        if (is_pending(root)) stack_.push_back(root);
        while (!stack_.empty()) {
            const NodeId id = stack_.back();
            // The longest chain goes first, so that the other operands do not wait for it.
            NodeId next = none;
            for (const NodeId source : choices_[id].sources)
                if (is_pending(source) && (next == none || depth_of(source) > depth_of(next))) next = source;
            if (next != none) {
                stack_.push_back(next);
                continue;
            }
            stack_.pop_back();
            // All the lanes of a message arrive with it.
            born_[id] = graph_[id].op == Op::result ? born_[graph_.operand(id, 0)] : ++clock_;
        }
    }

    [[nodiscard]] std::uint32_t depth_of(NodeId id) {
        if (depths_.empty()) {
            depths_.resize(graph_.size());
            for (NodeId node = 0; node < graph_.size(); ++node)
                for (const NodeId source : choices_[node].sources)
                    depths_[node] = std::max(depths_[node], depths_[source] + 1);
        }
        return depths_[id];
    }

    /// A value from outside a loop lives until that loop ends.
    void use(NodeId value, BlockId block, std::uint32_t time) {
        const ir::Flow& flow = program_.flow;
        for (BlockId loop = flow[block].loop; loop != none && !flow.in_loop(program_.place[value], loop);
             loop = flow[loop].outer_loop)
            time = std::max(time, block_end_[flow[loop].latch]);
        dies_[value] = std::max(dies_[value], time);
        if (flow.in_loop(block, flow[program_.place[value]].loop))
            dies_in_loop_[value] = std::max(dies_in_loop_[value], time);
    }

    const Program& program_;
    const ir::Graph& graph_;
    const std::vector<Choice>& choices_;
    bool reads_inputs_first_;
    const std::vector<std::vector<NodeId>>& nodes_in_;
    std::vector<std::uint32_t> born_;
    std::vector<std::uint32_t> dies_;
    std::vector<std::uint32_t> dies_in_loop_;
    std::vector<std::uint32_t> last_exit_;  ///< By loop header.
    std::vector<std::uint32_t> block_end_;
    std::vector<std::uint32_t> depths_;
    std::vector<NodeId> stack_;
    std::uint32_t clock_ = 0;
};

}  // namespace

LiveWords peak_live_words(const Generation& generation) {
    const Program& program = generation.program;
    std::vector<std::vector<NodeId>> nodes_in(program.flow.size());
    for (NodeId id = 0; id < program.graph.size(); ++id)
        if (generation.choices[id].needed && !program.graph[id].per_draw) nodes_in[program.place[id]].push_back(id);
    const double as_written = Pressure(generation, nodes_in).peak(Order::as_written);
    return {std::min(as_written, Pressure(generation, nodes_in).peak(Order::on_demand)), as_written};
}

}  // namespace drawcost::shader
