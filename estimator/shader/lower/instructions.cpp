#include "estimator/shader/lower/instructions.h"

#include <fmt/core.h>

#include "estimator/shader/lower/variables.h"

namespace drawcost::lower {
namespace {

/// Such as " 0=OpNop 1=OpUndef".
constexpr std::string_view opcode_names =
#include <opcode_names.inc>
    ;

std::string name_of(spv::Op op) {
    const auto opcode = static_cast<std::uint32_t>(op);
    const std::string key = fmt::format(" {}=", opcode);
    const std::size_t at = opcode_names.find(key);
    if (at == std::string_view::npos) return fmt::format("opcode {}", opcode);
    const std::string_view rest = opcode_names.substr(at + key.size());
    return std::string(rest.substr(0, rest.find(' ')));
}

}  // namespace

void lower_instruction(Context& context, Variables& variables, const Instruction& instruction) {
    if (variables.lower(instruction) || lower_composite(context, instruction)) return;
    if (instruction.op == spv::Op::OpExtInst) {
        if (context.module.extended_set(instruction[2]) != ExtendedSet::glsl ||
            !lower_built_in(context, variables, instruction))
            context.lower_unknown(instruction, fmt::format("extended instruction {}", instruction[3]));
        return;
    }
    if (lower_arithmetic(context, instruction) || lower_matrix(context, instruction) ||
        lower_image(context, instruction) || lower_effect(context, variables, instruction))
        return;
    context.lower_unknown(instruction, name_of(instruction.op));
}

}  // namespace drawcost::lower
