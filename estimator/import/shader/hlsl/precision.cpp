#define SPV_ENABLE_UTILITY_CODE
#include "estimator/import/shader/hlsl/precision.h"

#include <array>
#include <set>
#include <utility>

namespace drawcost::inline shader_import {
namespace {

struct Id {
    SpirvInstruction definition;
    std::uint32_t type = 0;
    bool relaxed = false;
    std::string name;

    [[nodiscard]] std::uint32_t op() const { return definition.words.empty() ? 0 : definition.op(); }
};

class PrecisionSolver {
public:
    PrecisionSolver(const SpirvWords& module, const FullPrecisionNames& full_names)
        : ids_(module[spirv_bound_word]), full_names_(&full_names) {
        for (const SpirvInstruction& instruction : instructions_of(module)) read(instruction);
    }

    [[nodiscard]] SpirvWords decorations() const {
        SpirvWords words;
        for (std::uint32_t id = 0; id < ids_.size(); ++id)
            if (ids_[id].relaxed)
                add_instruction(words, SpvOpDecorate, std::array<std::uint32_t, 2>{id, SpvDecorationRelaxedPrecision});
        return words;
    }

private:
    void read(const SpirvInstruction& instruction) {
        const std::uint32_t op = instruction.op();
        if (op == SpvOpName) ids_.at(instruction[1]).name = instruction.string_at(2);
        if (op == SpvOpDecorate && instruction[2] == SpvDecorationRelaxedPrecision)
            ids_.at(instruction[1]).relaxed = true;
        if (op == SpvOpMemberDecorate && instruction[3] == SpvDecorationRelaxedPrecision)
            relaxed_members_.emplace(instruction[1], instruction[2]);

        bool has_result = false;
        bool has_type = false;
        SpvHasResultAndType(static_cast<SpvOp>(op), &has_result, &has_type);
        if (!has_result) return;
        Id& id = ids_.at(instruction[has_type ? 2 : 1]);
        id.definition = instruction;
        id.type = has_type ? instruction[1] : 0;
        if (op == SpvOpFunction) {
            // glslang calls the user's entry point "@main(f1;".
            const std::string name = id.name.substr(0, id.name.find('('));
            function_ = name.substr(name.starts_with('@') ? 1 : 0);
        }
        if (has_type) id.relaxed = is_relaxed(id);
    }

    [[nodiscard]] bool is_float(std::uint32_t type) const {
        const Id& id = ids_.at(type);
        if (id.op() == SpvOpTypeVector || id.op() == SpvOpTypeMatrix) return is_float(id.definition[2]);
        return id.op() == SpvOpTypeFloat;
    }

    /// Whether the part of `whole` that the indices lead to is a 16-bit member of a struct, or `whole` is 16-bit.
    [[nodiscard]] bool is_relaxed_part(const Id& whole, std::span<const std::uint32_t> indices, bool by_id) const {
        std::uint32_t type = by_id ? ids_.at(whole.type).definition[3] : whole.type;
        bool relaxed = whole.relaxed;
        for (const std::uint32_t index : indices) {
            const Id& outer = ids_.at(type);
            std::uint32_t member = 0;
            if (outer.op() == SpvOpTypeStruct) {
                member = by_id ? ids_.at(index).definition[3] : index;
                relaxed = relaxed_members_.contains({type, member});
            }
            type = outer.definition[2 + member];
        }
        return relaxed;
    }

    [[nodiscard]] bool by_operands(const Id& result, std::span<const std::uint32_t> operands) const {
        bool has_float = false;
        for (const std::uint32_t operand : operands) {
            const Id& id = ids_.at(operand);
            if (id.op() == SpvOpConstant || id.op() == SpvOpConstantComposite || !is_float(id.type)) continue;
            if (!id.relaxed) return false;
            has_float = true;
        }
        return has_float || result.relaxed;
    }

    [[nodiscard]] bool is_declared_full(const Id& variable) const {
        const auto names = full_names_->find(variable.definition[3] == SpvStorageClassFunction ? function_ : "");
        return names != full_names_->end() && names->second.contains(variable.name);
    }

    [[nodiscard]] bool is_relaxed(const Id& id) const {
        const SpirvInstruction& instruction = id.definition;
        const std::span<const std::uint32_t> operands = instruction.words.subspan(3);
        const std::uint32_t op = id.op();
        switch (op) {
            case SpvOpVariable: return id.relaxed && !is_declared_full(id);
            case SpvOpLoad:
            case SpvOpFunctionCall: return ids_.at(operands[0]).relaxed;
            case SpvOpAccessChain: return is_relaxed_part(ids_.at(operands[0]), operands.subspan(1), true);
            case SpvOpCompositeExtract: return is_relaxed_part(ids_.at(operands[0]), operands.subspan(1), false);
            case SpvOpVectorShuffle:
            case SpvOpCompositeInsert: return by_operands(id, operands.first(2));
            case SpvOpExtInst: return by_operands(id, operands.subspan(2));
            case SpvOpVectorExtractDynamic:
            case SpvOpCompositeConstruct:
            case SpvOpTranspose:
            case SpvOpSelect: return by_operands(id, operands);
            default: break;
        }
        const bool is_arithmetic = (op >= SpvOpFNegate && op <= SpvOpDot) ||
                                   (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse) ||
                                   (op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual);
        return is_arithmetic ? by_operands(id, operands) : id.relaxed;
    }

    std::vector<Id> ids_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> relaxed_members_;
    const FullPrecisionNames* full_names_;
    std::string function_;
};

}  // namespace

SpirvWords with_hlsl_precision(const SpirvWords& module, const FullPrecisionNames& full_names) {
    const PrecisionSolver solver(module, full_names);
    const SpirvWords unmarked = without(module, [](const SpirvInstruction& instruction) {
        return instruction.op() == SpvOpDecorate && instruction[2] == SpvDecorationRelaxedPrecision;
    });
    return with_decorations(unmarked, solver.decorations());
}

}  // namespace drawcost::inline shader_import
