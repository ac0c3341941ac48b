#pragma once

#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// The truth of an `#if` expression whose macros are expanded. Throws InputError at `directive`.
[[nodiscard]] bool evaluate_condition(TokenSpan expression, const Token& directive);

}  // namespace drawcost::inline shader_import
