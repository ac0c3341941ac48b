#include "estimator/import/shader/spirv/words.h"

namespace drawcost::inline shader_import {

std::string SpirvInstruction::string_at(std::size_t index) const {
    std::string text;
    for (;;) {
        const auto c = static_cast<char>((*this)[index + text.size() / 4] >> (8 * (text.size() % 4)));
        if (c == '\0') return text;
        text += c;
    }
}

SpirvWords with_decorations(const SpirvWords& module, const SpirvWords& decorations) {
    SpirvWords out = module;
    // Decorations come just before the types, of which glslang puts void first.
    for (const SpirvInstruction& instruction : instructions_of(module)) {
        if (instruction.op() != SpvOpTypeVoid) continue;
        out.insert(out.begin() + (instruction.words.data() - module.data()), decorations.begin(), decorations.end());
        break;
    }
    return out;
}

void add_instruction(SpirvWords& module, std::uint32_t op, std::span<const std::uint32_t> operands) {
    module.push_back(static_cast<std::uint32_t>(operands.size() + 1) << SpvWordCountShift | op);
    module.insert(module.end(), operands.begin(), operands.end());
}

void add_instruction(SpirvWords& module, std::uint32_t op, std::span<const std::uint32_t> operands,
                     std::string_view text) {
    SpirvWords all(operands.begin(), operands.end());
    all.resize(operands.size() + text.size() / 4 + 1);
    for (std::size_t i = 0; i < text.size(); ++i)
        all[operands.size() + i / 4] |= std::uint32_t{static_cast<unsigned char>(text[i])} << (8 * (i % 4));
    add_instruction(module, op, all);
}

}  // namespace drawcost::inline shader_import
