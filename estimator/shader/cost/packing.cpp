// Packs the lanes of vector operations into instructions, and adds the moves and branches that join them up.
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <tuple>

#include "estimator/shader/cost/selection.h"

namespace drawcost::shader {
namespace {

using Class = InstructionClass;
using Nodes = absl::InlinedVector<NodeId, 8>;

/// Those that work on one value at a time, however wide the registers are.
bool is_scalar_only(Class kind) {
    return (kind >= Class::reciprocal && kind <= Class::atan2) ||
           (kind >= Class::int_divide && kind <= Class::divide_by_constant);
}

void add_once(Nodes& list, NodeId id) {
    if (std::ranges::find(list, id) == list.end()) list.push_back(id);
}

class Packer {
public:
    explicit Packer(const Generation& generation)
        : generation_(generation),
          program_(generation.program),
          graph_(program_.graph),
          register_(graph_.size(), none) {}

    void run() {
        for (NodeId id = 0; id < graph_.size(); ++id) {
            const ir::Node& node = graph_[id];
            if (node.per_draw && program_.live[id] && ir::is_arithmetic(node.op) && node.op != Op::fneg &&
                node.op != Op::resize)
                ++generation_.code.hoisted;
            if (generation_.choices[id].needed && !node.per_draw) place_value(id);
        }
        for (const Nodes& lanes : bundles_) gather_sources(lanes);
        emit_control();
    }

private:
    /// Lanes with equal keys share an instruction, or the register that a message fills.
    using Key = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, BlockId>;

    [[nodiscard]] int width_of(NodeId id) const {
        const Choice& choice = generation_.choices[id];
        if (!choice.issues) return generation_.lanes_of(graph_[id].type);
        if (is_scalar_only(choice.kind) || (graph_[id].vector.reduction && !generation_.traits.has_dot_product))
            return 1;
        return generation_.lanes_of(choice.is_16_bit ? Type::f16 : Type::f32);
    }

    [[nodiscard]] std::optional<Key> key_of(NodeId id) const {
        const ir::Node& node = graph_[id];
        const auto width = static_cast<std::uint32_t>(width_of(id));
        const auto tag =
            static_cast<std::uint32_t>(generation_.choices[id].kind) << 8U | static_cast<std::uint32_t>(node.op);
        if (width == 1) return std::nullopt;
        if (node.op == Op::input) return Key{node.resource, node.imm / width, tag, 0};
        if (node.vector.group == 0) return std::nullopt;
        return Key{node.vector.group, node.vector.lane / width, tag, program_.place[id]};
    }

    void place_value(NodeId id) {
        const Choice& choice = generation_.choices[id];
        const ir::Node& node = graph_[id];
        if (!choice.issues && ir::is_arithmetic(node.op)) {
            register_[id] = register_[choice.sources[0]];
            return;
        }
        register_[id] = id;
        if (const std::optional<Key> key = key_of(id)) {
            const auto [place, is_new] = bundle_at_.try_emplace(*key, bundles_.size());
            Nodes& lanes = is_new ? bundles_.emplace_back() : bundles_[place->second];
            lanes.push_back(id);
            register_[id] = lanes[0];
        }
        if (choice.issues && register_[id] == id) issue(id, choice);
    }

    void issue(NodeId id, const Choice& choice) {
        const Type type = graph_[id].type;
        const bool is_wide = ir::is_64_bit(type) || ir::is_64_bit(graph_[graph_.operand(id, 0)].type);
        if (is_wide) note_once(generation_.code.assumptions, {"64-bit", "a 64-bit operation costs two 32-bit ones"});
        generation_.emit(choice.kind, id, is_wide ? 2 : 1, choice.is_16_bit);
        if (choice.kind == Class::sin_cos && angles_.insert({graph_.operand(id, 0), program_.place[id]}).second)
            generation_.emit(Class::angle, id, 1, choice.is_16_bit);
    }

    /// Lanes that come from different registers have to be brought together first.
    void gather_sources(const Nodes& lanes) {
        const Op op = graph_[lanes[0]].op;
        const Choice& leader = generation_.choices[lanes[0]];
        if (lanes.size() < 2 ||
            (leader.issues ? leader.kind == Class::narrow || graph_[lanes[0]].vector.reduction : op != Op::output))
            return;
        if (op == Op::output && graph_[leader.sources[0]].type != graph_[lanes[0]].type) return;
        // Either order of two factors or terms will do, so each lane's sources are matched to the first lane's.
        const auto registers_of = [&](NodeId lane) {
            Nodes registers;
            for (const NodeId source : generation_.choices[lane].sources) registers.push_back(register_[source]);
            return registers;
        };
        const Nodes wanted = registers_of(lanes[0]);
        std::vector<Nodes> operands(wanted.size());
        for (const NodeId lane : lanes) {
            Nodes registers = registers_of(lane);
            registers.resize(wanted.size(), none);
            const bool commutes = ir::is_commutative(op) && registers.size() > 1;
            if (commutes && (registers[0] == wanted[1] || registers[1] == wanted[0]))
                std::swap(registers[0], registers[1]);
            for (std::size_t i = 0; i < registers.size(); ++i) add_once(operands[i], registers[i]);
        }
        for (const Nodes& registers : operands)
            if (registers.size() > 1 && gathered_.insert(registers).second)
                generation_.emit(Class::pack, lanes[0], static_cast<double>(registers.size() - 1));
    }

    void emit_at(Class kind, BlockId block, double count = 1) const {
        if (count > 0) generation_.code.instructions.push_back({kind, false, count, block, graph_.blocks[block].site});
    }

    /// A register is filled for each phi whose value no instruction puts there.
    void emit_phi_moves(BlockId block) const {
        absl::flat_hash_map<NodeId, Nodes> sources;
        absl::flat_hash_set<NodeId> claimed;
        program_.for_each_argument(block, [&](NodeId phi, NodeId argument) {
            if (graph_[argument].op == Op::undefined) return;
            add_once(sources[register_[phi]], claimed.insert(argument).second ? register_[argument] : none);
        });
        double moves = 0;
        for (const auto& [phi, registers] : sources)
            moves += registers == Nodes{none} ? 1 : static_cast<double>(registers.size() - 1);
        // The first test of a loop is made before it, and the way round the loop needs the values too.
        const BlockId target = graph_.blocks[block].successors[0];
        const bool enters_loop = target != none && target > block && program_.flow.is_header(target);
        emit_at(Class::move, block, enters_loop ? 2 * moves : moves);
    }

    void emit_control() const {
        const ir::Flow& flow = program_.flow;
        for (BlockId block = 0; block < flow.size(); ++block) emit_phi_moves(block);
        std::vector<bool> has_code(flow.size());
        for (const Instruction& instruction : generation_.code.instructions) has_code[instruction.block] = true;
        for (NodeId id = 0; id < graph_.size(); ++id)
            if (program_.live[id] && ir::has(graph_[id].op, ir::property::pinned) && !graph_[id].per_draw)
                has_code[program_.place[id]] = true;

        for (BlockId block = 0; block < flow.size(); ++block) {
            const ir::Block& code = graph_.blocks[block];
            if (code.branches()) emit_at(Class::branch, block);
            if (code.branches() && program_.divergent[code.condition]) emit_at(Class::divergent_branch, block);
            if (code.branches() && flow[code.successors[0]].loop != flow[code.successors[1]].loop &&
                program_.divergent[code.condition])
                emit_at(Class::divergent_exit, flow[flow[block].loop].predecessors[0]);
            if (flow.is_header(block)) {
                emit_at(Class::loop, flow[block].latch);
                continue;
            }
            // One way in falls through. A side with no code is skipped by its branch.
            BlockId previous = none;
            for (const BlockId before : flow[block].predecessors) {
                if (!has_code[before] && flow[before].predecessors.size() == 1) continue;
                if (previous != none) emit_at(Class::jump, previous);
                previous = before;
            }
        }
    }

    const Generation& generation_;
    const Program& program_;
    const ir::Graph& graph_;
    std::vector<NodeId> register_;  ///< The first lane of the register that holds a value; none for a per-draw one.
    absl::flat_hash_map<Key, std::size_t> bundle_at_;
    std::vector<Nodes> bundles_;
    absl::flat_hash_set<Nodes> gathered_;
    absl::flat_hash_set<std::pair<NodeId, BlockId>> angles_;
};

}  // namespace

void emit_arithmetic(const Generation& generation) { Packer(generation).run(); }

}  // namespace drawcost::shader
