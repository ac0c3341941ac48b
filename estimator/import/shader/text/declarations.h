#pragma once

#include <string_view>
#include <vector>

#include "estimator/import/shader/text/survey.h"

namespace drawcost::inline shader_import {

/// One statement at global scope, or one member of a block.
struct Declaration {
    TokenSpan tokens;  ///< With the closing `;` or `}`.
    /// For a function, the index of the `(` after its name, and of the `{` of its body; otherwise 0.
    std::size_t parameters = 0;
    std::size_t body = 0;

    [[nodiscard]] bool is_function() const { return body != 0; }
    [[nodiscard]] std::string_view function_name() const { return is_function() ? tokens[parameters - 1].text : ""; }
    /// Whether `word` stands outside all brackets.
    [[nodiscard]] bool has(std::string_view word) const;
    /// The indices of the names that it declares.
    [[nodiscard]] std::vector<std::size_t> names() const;
};

/// Splits preprocessed GLSL, HLSL or Godot code. Every token is in one declaration.
[[nodiscard]] std::vector<Declaration> declarations_of(TokenSpan tokens);

[[nodiscard]] bool defines_function(TokenSpan tokens, std::string_view name);

/// What the commas part between the bracket at `open` and its partner: arguments or parameters.
[[nodiscard]] std::vector<TokenSpan> items_in_brackets(TokenSpan tokens, std::size_t open);

/// Throws InputError at a bracket that has no partner, as in a file that is cut off, or that nests too deep.
void check_brackets(TokenSpan tokens);

/// The names that are assigned to, or may be by a function that they are passed to.
[[nodiscard]] WordSet written_names(TokenSpan tokens);

/// Removes the functions that are not `roots` and that nothing else leads to.
void keep_reachable_functions(Code& code, const std::vector<std::string_view>& roots);

/// Puts before `code` those of `declarations` that it uses and does not make itself.
void supply_declarations(Code& code, std::string_view declarations);

}  // namespace drawcost::inline shader_import
