#include "estimator/lower/instructions.h"

#include <fmt/core.h>
#include <spirv-tools/libspirv.h>

#include "estimator/lower/variables.h"

namespace drawcost::lower {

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
    const auto opcode = static_cast<std::uint32_t>(instruction.op);
    const std::string_view name = spvOpcodeString(opcode);
    context.lower_unknown(instruction,
                          name == "unknown" ? fmt::format("opcode {}", opcode) : fmt::format("Op{}", name));
}

}  // namespace drawcost::lower
