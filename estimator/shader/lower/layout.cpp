#include "estimator/shader/lower/layout.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace drawcost::lower {
namespace {

using spv::Op;

std::vector<CodeBlock> split_blocks(std::span<const Instruction> code) {
    std::vector<CodeBlock> blocks;
    while (!code.empty()) {
        const auto length =
            static_cast<std::size_t>(std::ranges::find(code.subspan(1), Op::OpLabel, &Instruction::op) - code.begin());
        if (code[0].op != Op::OpLabel || length < 2) throw Malformed("a block has no label or no terminator");
        CodeBlock block{.label = code[0][0], .body = code.subspan(1, length - 2), .terminator = &code[length - 1]};
        const auto phis = std::ranges::find_if(block.body, [](const Instruction& i) { return i.op != Op::OpPhi; });
        block.phis = {block.body.begin(), phis};
        block.body = {phis, block.body.end()};
        if (!block.body.empty() &&
            (block.body.back().op == Op::OpLoopMerge || block.body.back().op == Op::OpSelectionMerge)) {
            block.merge = &block.body.back();
            block.body = block.body.first(block.body.size() - 1);
        }
        blocks.push_back(block);
        code = code.subspan(length);
    }
    return blocks;
}

/// The blocks to visit from `block`, last first. What is visited first ends up last in the layout.
std::vector<Id> visiting_order(const CodeBlock& block) {
    std::vector<Id> labels = targets_of(*block.terminator);
    if (block.starts_loop()) labels.push_back((*block.merge)[1]);
    if (block.merge) labels.push_back((*block.merge)[0]);
    return labels;
}

bool makes_pointer_from_pointer(Op op) {
    return op == Op::OpAccessChain || op == Op::OpInBoundsAccessChain || op == Op::OpPtrAccessChain ||
           op == Op::OpCopyObject;
}

}  // namespace

void require_depth(int depth) {
    if (depth > max_nesting)
        throw TooLarge("its calls and loops nest over " + std::to_string(max_nesting) + " deep, or recurse");
}

std::vector<Id> targets_of(const Instruction& terminator, std::size_t literal_words) {
    if (terminator.op == Op::OpBranch) return {terminator[0]};
    if (terminator.op == Op::OpBranchConditional) return {terminator[1], terminator[2]};
    if (terminator.op != Op::OpSwitch) return {};
    std::vector<Id> labels;
    for (std::size_t i = 2 + literal_words; i < terminator.words.size(); i += 1 + literal_words)
        labels.push_back(terminator[i]);
    labels.push_back(terminator[1]);
    return labels;
}

Layout::Layout(const FunctionCode& function) : code(function) {
    const std::vector<CodeBlock> written_order = split_blocks(function.body);
    blocks.reserve(written_order.size());
    absl::flat_hash_map<Id, const CodeBlock*> unvisited(written_order.size() - 1);
    for (const CodeBlock& block : std::span(written_order).subspan(1)) unvisited[block.label] = &block;

    std::vector<std::pair<const CodeBlock*, std::vector<Id>>> stack{
        {written_order.data(), visiting_order(written_order[0])}};
    while (!stack.empty()) {
        std::vector<Id>& labels = stack.back().second;
        if (labels.empty()) {
            blocks.push_back(*stack.back().first);
            stack.pop_back();
            continue;
        }
        const auto next = unvisited.extract(labels.back());
        labels.pop_back();
        if (next) stack.emplace_back(next.mapped(), visiting_order(*next.mapped()));
    }
    std::ranges::reverse(blocks);
    for (std::size_t i = 0; i < blocks.size(); ++i) positions_[blocks[i].label] = i;
}

std::size_t Layout::position(Id label) const {
    const auto found = positions_.find(label);
    if (found == positions_.end()) throw Malformed("it branches to a block that does not exist");
    return found->second;
}

// Without the grammar, a literal can pass for an id here; that only keeps a value that nothing reads.
std::size_t Layout::last_mention(Id id) {
    if (last_mentions_.empty()) {
        for (std::size_t at = 0; at < blocks.size(); ++at)
            for (const auto instructions : {blocks[at].phis, blocks[at].body, std::span(blocks[at].terminator, 1)})
                for (const Instruction& instruction : instructions)
                    for (const Id word : instruction.words) last_mentions_[word] = at;
    }
    return last_mentions_[id];
}

Layout& Layouts::of(Id function) { return layouts_.try_emplace(function, module_.function(function)).first->second; }

const std::set<Id>& Layouts::written_by(Id function, int depth) {
    require_depth(depth);
    if (const auto known = written_.find(function); known != written_.end()) return known->second;
    const Layout& layout = of(function);
    std::set<Id> written = written_in(layout, 0, layout.blocks.size(), depth);
    for (const Instruction& instruction : layout.blocks[0].body)
        if (instruction.op == Op::OpVariable) written.erase(instruction.result());
    return written_[function] = std::move(written);
}

std::set<Id> Layouts::written_in(const Layout& layout, std::size_t first, std::size_t end, int depth) {
    absl::flat_hash_map<Id, Id> roots;
    const auto root_of = [&](Id pointer) { return roots.contains(pointer) ? roots[pointer] : pointer; };
    std::set<Id> written;
    const auto note_call = [&](const Instruction& call) {
        const std::vector<Id>& parameters = module_.function(call[2]).parameters;
        for (const Id target : written_by(call[2], depth + 1)) {
            const auto index = static_cast<std::size_t>(std::ranges::find(parameters, target) - parameters.begin());
            written.insert(index < parameters.size() ? root_of(call[3 + index]) : target);
        }
    };
    for (const CodeBlock& block : std::span(layout.blocks).subspan(first, end - first)) {
        for (const Instruction& instruction : block.body) {
            if (makes_pointer_from_pointer(instruction.op)) roots[instruction.result()] = root_of(instruction[2]);
            if (instruction.op == Op::OpStore || instruction.op == Op::OpCopyMemory)
                written.insert(root_of(instruction[0]));
            if (instruction.op == Op::OpFunctionCall) note_call(instruction);
            if (instruction.op == Op::OpExtInst && module_.extended_set(instruction[2]) == ExtendedSet::glsl &&
                (instruction[3] == GLSLstd450Modf || instruction[3] == GLSLstd450Frexp))
                written.insert(root_of(instruction[5]));
        }
    }
    return written;
}

void Layouts::analyse_loop(Layout& layout, std::size_t header) {
    CodeBlock& loop = layout.blocks[header];
    if (loop.written) return;
    const std::size_t end = layout.position((*loop.merge)[0]);
    if (end <= header) throw Malformed("a loop's merge block comes before the loop");
    loop.written = written_in(layout, header, end, 0);

    for (const CodeBlock& block : std::span(layout.blocks).subspan(header, end - header))
        for (const auto instructions : {block.phis, block.body})
            for (const Instruction& instruction : instructions)
                if (instruction.words.size() > 2 && layout.last_mention(instruction.result()) >= end)
                    loop.escaping.push_back(instruction.result());
}

}  // namespace drawcost::lower
