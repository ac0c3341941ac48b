#pragma once

#include <span>
#include <string>
#include <string_view>

#include "estimator/import/shader/spirv/words.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// Goes before a name of the user's that the compiler would refuse. The SPIR-V gets the name back.
inline constexpr std::string_view renamed_prefix = "drawcost_renamed_";

/// Makes the compiler's output speak of the user's files: `lines` has a token from each line that it was given.
[[nodiscard]] SpirvWords with_users_lines(const SpirvWords& module, TokenSpan lines);

/// The bytes of what a module computes, without the places that it came from.
[[nodiscard]] std::string without_lines(const SpirvWords& module);

}  // namespace drawcost::inline shader_import
