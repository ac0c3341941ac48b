#include "estimator/import/shader/text/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace drawcost::inline shader_import {
namespace {

constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";

bool opens(const Token& token) { return token.is_any({"(", "[", "{"}); }

/// The index of the next token outside the brackets that may open at `index`.
std::size_t next_outside(TokenSpan tokens, std::size_t index) {
    return opens(tokens[index]) ? std::min(closing_bracket(tokens, index) + 1, tokens.size()) : index + 1;
}

Declaration first_declaration(TokenSpan tokens) {
    std::size_t parameters = 0;
    bool initialised = false;
    bool ends_at_brace = false;
    for (std::size_t i = 0; i < tokens.size(); i = next_outside(tokens, i)) {
        const Token& token = tokens[i];
        if (token == ";") return {tokens.first(i + 1)};
        initialised = initialised || token == "=";
        const Token& before = token_at(tokens, i - 1);
        if (token == "(" && parameters == 0 && !initialised && before.is_word() &&
            !before.is_any({"layout", "register", "packoffset"}))
            parameters = i;
        if (token == "{" && parameters != 0) return {tokens.first(next_outside(tokens, i)), parameters, i};
        if (token == "{" && ends_at_brace) return {tokens.first(next_outside(tokens, i))};
        // HLSL needs no semicolon after these.
        ends_at_brace |= token.is_any({"cbuffer", "tbuffer", "namespace"});
    }
    return {tokens};
}

}  // namespace

bool Declaration::has(std::string_view word) const {
    for (std::size_t i = 0; i < tokens.size(); i = next_outside(tokens, i))
        if (tokens[i] == word) return true;
    return false;
}

std::vector<std::size_t> Declaration::names() const {
    if (is_function()) return {parameters - 1};
    std::vector<std::size_t> found;
    bool in_value = false;
    for (std::size_t i = 0; i < tokens.size(); i = next_outside(tokens, i)) {
        if (tokens[i].is_any({"=", ":", ","})) in_value = tokens[i] != ",";
        const Token& before = token_at(tokens, i - 1);
        const bool after_type = before.is_word() || before.is_any({",", "]", "}"});
        if (!in_value && after_type && tokens[i].is_word() &&
            token_at(tokens, i + 1).is_any({";", ",", "=", "[", ":", "{"}))
            found.push_back(i);
    }
    return found;
}

std::vector<Declaration> declarations_of(TokenSpan tokens) {
    std::vector<Declaration> found;
    while (!tokens.empty()) tokens = tokens.subspan(found.emplace_back(first_declaration(tokens)).tokens.size());
    return found;
}

bool defines_function(TokenSpan tokens, std::string_view name) {
    return std::ranges::count(declarations_of(tokens), name, &Declaration::function_name) > 0;
}

std::vector<TokenSpan> items_in_brackets(TokenSpan tokens, std::size_t open) {
    const std::size_t close = closing_bracket(tokens, open);
    std::vector<TokenSpan> items;
    for (std::size_t start = open + 1, end = start; start < close; start = ++end) {
        while (end < close && tokens[end] != ",") end = next_outside(tokens, end);
        items.push_back(tokens.subspan(start, std::min(end, close) - start));
    }
    return items;
}

void check_brackets(TokenSpan tokens) {
    constexpr std::size_t max_depth = 256;
    std::vector<const Token*> open;
    for (const Token& token : tokens) {
        if (token.kind != TokenKind::symbol) continue;
        if (opens(token)) open.push_back(&token);
        if (open.size() > max_depth)
            throw error_at(token, fmt::format("brackets nest past the limit of {}", max_depth));
        const std::size_t kind = closers.find(token.text.front());
        if (kind == std::string_view::npos) continue;
        if (open.empty() || (open.back()->text == "{" && token != "}"))
            throw error_at(token, fmt::format("this '{}' closes nothing", token.text));
        if (open.back()->text.front() != openers[kind]) break;
        open.pop_back();
    }
    if (!open.empty()) throw error_at(*open.back(), fmt::format("this '{}' is never closed", open.back()->text));
}

WordSet written_names(TokenSpan tokens) {
    std::unordered_set<std::string_view> writers{"modf", "frexp"};
    for (const Declaration& declaration : declarations_of(tokens)) {
        const TokenSpan signature = declaration.tokens.first(declaration.body);
        if (mentions(signature, "out") || mentions(signature, "inout")) writers.insert(declaration.function_name());
    }
    WordSet written;
    std::vector<std::string_view> callees;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& before = token_at(tokens, i - 1);
        if (tokens[i] == "(") callees.push_back(before.text);
        if (tokens[i] == ")" && !callees.empty()) callees.pop_back();
        // Of `a.b.c`, only the first two can name a variable or a member of a block.
        if (!tokens[i].is_word() || (before == "." && token_at(tokens, i - 3) == ".")) continue;
        std::size_t next = i + 1;
        while (token_at(tokens, next).is_any({".", "["}))
            next = tokens[next] == "." ? next + 2 : closing_bracket(tokens, next) + 1;
        const Token& after = token_at(tokens, next);
        if (before.is_any({"++", "--"}) ||
            after.is_any({"=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>=", "++", "--"}))
            written.add(tokens[i].text);
        if (before.is_any({"(", ","}) && after.is_any({",", ")"}) && !callees.empty() &&
            writers.contains(callees.back()))
            written.add(tokens[i].text);
    }
    return written;
}

void keep_reachable_functions(Code& code, const std::vector<std::string_view>& roots) {
    const Tokens original = std::exchange(code.tokens, {});
    const std::vector<Declaration> declarations = declarations_of(original);
    std::unordered_multimap<std::string_view, TokenSpan> unreached;
    std::vector<std::string_view> to_visit = roots;
    const auto visit_later = [&](TokenSpan tokens) {
        for (std::size_t i = 0; i < tokens.size(); ++i)
            if (token_at(tokens, i + 1) == "(") to_visit.push_back(tokens[i].text);
    };
    for (const Declaration& declaration : declarations) {
        if (declaration.is_function())
            unreached.emplace(declaration.function_name(), declaration.tokens);
        else
            visit_later(declaration.tokens);
    }
    while (!to_visit.empty()) {
        const std::string_view name = to_visit.back();
        to_visit.pop_back();
        while (const auto function = unreached.extract(name)) visit_later(function.mapped());
    }
    for (const Declaration& declaration : declarations)
        if (!unreached.contains(declaration.function_name())) append(code.tokens, declaration.tokens);
}

void supply_declarations(Code& code, std::string_view declarations) {
    if (declarations.empty()) return;
    WordSet used(code.tokens);
    WordSet own;
    for (const Declaration& declaration : declarations_of(code.tokens)) {
        for (const std::size_t name : declaration.names()) own.add(declaration.tokens.subspan(name, 1));
        // The members of a block with no instance name are global too.
        const TokenSpan all = declaration.tokens;
        if (declaration.has("uniform") && token_at(all, all.size() - 2) == "}") own.add(all);
    }

    const Tokens offered = code.write(std::string(declarations));
    const std::vector<Declaration> choices = declarations_of(offered);
    Tokens supplied;
    // Last first, as a declaration may need those before it.
    for (std::size_t i = choices.size(); i-- > 0;) {
        const TokenSpan tokens = choices[i].tokens;
        const auto is_needed = [&](std::size_t n) { return used.has(tokens[n].text) && !own.has(tokens[n].text); };
        if (!std::ranges::any_of(choices[i].names(), is_needed)) continue;
        used.add(tokens);
        supplied.insert(supplied.begin(), tokens.begin(), tokens.end());
    }
    code.tokens.insert(code.tokens.begin(), supplied.begin(), supplied.end());
}

}  // namespace drawcost::inline shader_import
