#pragma once

#include "estimator/shader/lower/context.h"

namespace drawcost::lower {

class Variables;

/// Any instruction but those of control flow.
void lower_instruction(Context& context, Variables& variables, const Instruction& instruction);

// Each kind returns whether the instruction was one of its own.
bool lower_composite(Context& context, const Instruction& instruction);
bool lower_arithmetic(Context& context, const Instruction& instruction);
bool lower_matrix(Context& context, const Instruction& instruction);
bool lower_built_in(Context& context, Variables& variables, const Instruction& instruction);
bool lower_image(Context& context, const Instruction& instruction);
bool lower_effect(Context& context, Variables& variables, const Instruction& instruction);

/// Of a square matrix with `size` columns.
[[nodiscard]] Value determinant(Math& math, const Value& matrix, std::size_t size);
[[nodiscard]] Value inverse(Math& math, const Value& matrix, std::size_t size);

}  // namespace drawcost::lower
