#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <deque>
#include <functional>
#include <string_view>
#include <vector>

#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// A table of macros, and their expansion by the rules of C. What a macro expands to stands on the line that uses it.
class Macros {
public:
    /// Gives one token after another, and then null.
    using Reader = std::function<const Token*()>;

    /// Pasted tokens keep their text in `code`.
    explicit Macros(Code& code) : code_(&code) {}

    /// `definition` is what follows `#define`.
    void define(TokenSpan definition);
    void undefine(std::string_view name) { by_name_.erase(name); }
    [[nodiscard]] bool is_defined(std::string_view name) const;

    void expand(const Reader& read, Tokens& out) { expand(read, out, false); }
    [[nodiscard]] Tokens expand(TokenSpan tokens) { return expand_all(tokens, false); }
    /// For the line of an `#if` or an `#include`: also resolves `defined`.
    [[nodiscard]] Tokens expand_directive(TokenSpan line) { return expand_all(line, true); }

    /// Counts work towards the limit, and throws PastLimit at `at` past it.
    void spend(std::size_t tokens, const Token& at);

private:
    struct Macro {
        bool takes_arguments = false;
        std::vector<std::string_view> parameters;
        TokenSpan body;
        bool being_expanded = false;
    };
    class Input;

    void expand(const Reader& read, Tokens& out, bool in_directive);
    Tokens expand_all(TokenSpan tokens, bool in_directive);
    std::vector<Tokens> read_arguments(Input& input, const Token& name, const Macro& macro);
    Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments, bool in_directive);
    void paste(Tokens& left, TokenSpan right);

    Code* code_;
    std::deque<Macro> macros_;  ///< Never erased: a directive among a call's arguments may remove the macro called.
    absl::flat_hash_map<std::string_view, Macro*> by_name_;
    std::size_t spent_ = 0;
    int depth_ = 0;
};

}  // namespace drawcost::inline shader_import
