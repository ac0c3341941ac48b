#include "tests/analyser/evaluate.h"

#include <cmath>
#include <stdexcept>
#include <vector>

#include "estimator/shader/ir/fold.h"

namespace drawcost::test {
namespace {

using namespace ir;

class Thread {
public:
    Thread(const Graph& graph, const Declarations& declarations, std::uint32_t seed)
        : graph_(graph),
          declarations_(declarations),
          seed_(seed),
          values_(graph.size()),
          nodes_in_(graph.blocks.size()) {
        for (NodeId id = 0; id < graph.size(); ++id)
            if (graph[id].op != Op::phi) nodes_in_[graph[id].block].push_back(id);
    }

    std::map<std::string, double> run() {
        for (BlockId at = 0, steps = 0; steps < 100'000; ++steps) {
            for (const NodeId id : nodes_in_[at]) values_[id] = compute(id);
            const Block& block = graph_.blocks[at];
            if (block.next().empty())
                return results_.contains("discarded") ? decltype(results_){{"discarded", 1}} : results_;
            at = block.successors.at(block.branches() && values_[block.condition] == 0 ? 1 : 0);
            std::vector<Bits> passed;
            passed.reserve(block.arguments.size());
            for (const NodeId argument : block.arguments) passed.push_back(values_[argument]);
            for (std::size_t i = 0; i < passed.size(); ++i) values_[graph_.blocks[at].parameters[i]] = passed[i];
        }
        throw std::runtime_error("the thread does not end");
    }

private:
    [[nodiscard]] double real(NodeId id) const {
        return is_float(graph_[id].type) ? std::bit_cast<double>(values_[id]) : static_cast<std::int32_t>(values_[id]);
    }

    [[nodiscard]] Bits given(const Node& node, std::uint64_t index) const {
        const double value = input_value(declarations_.resources[node.resource].name, index, seed_);
        return bits_of(node.type, is_float(node.type) ? value : std::abs(value) * 3);
    }

    [[nodiscard]] std::pair<ResourceId, std::uint32_t> place(NodeId id) const {
        const Address address = graph_[id].address();
        return {graph_[id].resource,
                address.offset + static_cast<std::uint32_t>(values_[graph_.operand(id, 0)]) * address.stride};
    }

    Bits load(NodeId id) {
        const std::vector<std::uint64_t>& table = declarations_.resources[graph_[id].resource].table;
        if (place(id).second < table.size()) return table[place(id).second];
        return memory_.contains(place(id)) ? memory_[place(id)] : given(graph_[id], place(id).second);
    }

    /// A smooth function of the coordinates, so that a rounding difference stays small.
    [[nodiscard]] Bits texel(NodeId id) const {
        const NodeId read = graph_.operand(id, 0);
        auto phase = static_cast<double>(graph_[id].imm);
        for (const NodeId operand : graph_.operands(read).subspan(2)) phase = 0.5 * phase + real(operand);
        return bits_of(graph_[id].type, std::sin(phase));
    }

    Bits compute(NodeId id) {
        const Node& node = graph_[id];
        const std::span<const NodeId> operands = graph_.operands(id);
        if (is_arithmetic(node.op)) {
            std::array<Bits, 3> arguments{};
            for (std::size_t i = 0; i < operands.size(); ++i) arguments.at(i) = values_[operands[i]];
            return fold(node.op, node.type, graph_[operands[0]].type, arguments);
        }
        switch (node.op) {
            case Op::constant: return node.imm;
            case Op::uniform:
            case Op::input:
            case Op::system_value: return given(node, node.imm);
            case Op::load: return load(id);
            case Op::store: return memory_[place(id)] = values_[operands[1]];
            case Op::result: return texel(id);
            case Op::output:
                results_[declarations_.resources[node.resource].name + '[' + std::to_string(node.imm) + ']'] =
                    real(operands[0]);
                return 0;
            case Op::discard:
                if (values_[operands[0]] != 0) results_["discarded"] = 1;
                return 0;
            default: return 0;
        }
    }

    const Graph& graph_;
    const Declarations& declarations_;
    std::uint32_t seed_;
    std::vector<Bits> values_;
    std::vector<std::vector<NodeId>> nodes_in_;
    std::map<std::pair<ResourceId, std::uint32_t>, Bits> memory_;
    std::map<std::string, double> results_;
};

}  // namespace

double input_value(const std::string& name, std::uint64_t index, std::uint32_t seed) {
    std::uint64_t state = seed * 1000003ULL + index;
    for (const char letter : name + "..")
        state = (state ^ static_cast<std::uint64_t>(letter) ^ state >> 29U) * 0x9E3779B97F4A7C15U;
    return static_cast<double>((state >> 40U) % 65) / 16 - 2;
}

std::map<std::string, double> evaluate(const Graph& graph, const Declarations& declarations, std::uint32_t seed) {
    return Thread(graph, declarations, seed).run();
}

}  // namespace drawcost::test
