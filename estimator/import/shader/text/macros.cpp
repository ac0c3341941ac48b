#include "estimator/import/shader/text/macros.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace drawcost::inline shader_import {
namespace {

constexpr int max_call_depth = 200;
constexpr std::string_view rest_parameter = "__VA_ARGS__";

Token number_at(Token at, std::string_view text) {
    at.text = text;
    at.kind = TokenKind::number;
    return at;
}

}  // namespace

/// Expansions waiting to be scanned again, ahead of the reader's tokens.
class Macros::Input {
public:
    explicit Input(const Reader& read) : read_(&read) {}

    std::optional<Token> next() {
        while (!waiting_.empty()) {
            const Waiting top = waiting_.back();
            waiting_.pop_back();
            if (!top.ends) return top.token;
            top.ends->being_expanded = false;
        }
        const Token* token = (*read_)();
        return token ? std::optional(*token) : std::nullopt;
    }

    bool take(std::string_view text) {
        const std::optional<Token> token = next();
        if (token && token->text != text) waiting_.push_back({*token});
        return token && token->text == text;
    }

    void push(Macro& macro, const Tokens& expansion) {
        macro.being_expanded = true;
        waiting_.push_back({.ends = &macro});
        for (std::size_t i = expansion.size(); i-- > 0;) waiting_.push_back({expansion[i]});
    }

    std::string_view operand_of_defined(const Token& keyword) {
        const bool bracketed = take("(");
        const std::optional<Token> name = next();
        if (!name || !name->is_word() || (bracketed && !take(")"))) throw error_at(keyword, "'defined' needs a name");
        return name->text;
    }

private:
    struct Waiting {
        Token token;
        Macro* ends = nullptr;
    };
    const Reader* read_;
    std::vector<Waiting> waiting_;
};

void Macros::define(TokenSpan definition) {
    const Token& name = definition.front();
    Macro macro{.body = definition.subspan(1)};
    if (token_at(definition, 1) == "(" && !definition[1].spaced) {
        const std::size_t close = closing_bracket(definition, 1);
        if (close == definition.size()) throw error_at(name, "the macro's parameters have no closing ')'");
        for (const Token& token : definition.subspan(2, close - 2))
            if (token != ",") macro.parameters.push_back(token == "..." ? rest_parameter : token.text);
        macro.takes_arguments = true;
        macro.body = definition.subspan(close + 1);
    }
    by_name_[name.text] = &macros_.emplace_back(std::move(macro));
}

bool Macros::is_defined(std::string_view name) const {
    return by_name_.contains(name) || name == "__LINE__" || name == "__FILE__";
}

void Macros::spend(std::size_t tokens, const Token& at) {
    spent_ += tokens + 1;
    if (spent_ > max_expanded_tokens)
        throw PastLimit(
            error_at(at, fmt::format("with its macros and includes, the program is past the limit of {} million tokens",
                                     max_expanded_tokens / 1'000'000)));
}

void Macros::expand(const Reader& read, Tokens& out, bool in_directive) {
    Input input(read);
    while (std::optional<Token> token = input.next()) {
        if (constexpr std::size_t usual_length = 64; token->text.size() > usual_length)
            spend(token->text.size() / 4, *token);
        const auto found = token->is_word() && token->expandable ? by_name_.find(token->text) : by_name_.end();
        if (found == by_name_.end()) {
            if (in_directive && *token == "defined")
                token = number_at(*token, is_defined(input.operand_of_defined(*token)) ? "1" : "0");
            else if (*token == "__LINE__")
                token = number_at(*token, code_->keep(std::to_string(token->line)));
            else if (*token == "__FILE__")
                token = number_at(*token, "0");
            out.push_back(*token);
            continue;
        }
        Macro& macro = *found->second;
        token->expandable = !macro.being_expanded;
        if (macro.being_expanded || (macro.takes_arguments && !input.take("("))) {
            out.push_back(*token);
            continue;
        }
        const auto arguments = macro.takes_arguments ? read_arguments(input, *token, macro) : std::vector<Tokens>();
        input.push(macro, substitute(*token, macro, arguments, in_directive));
    }
}

Tokens Macros::expand_all(TokenSpan tokens, bool in_directive) {
    if (++depth_ > max_call_depth)
        throw error_at(token_at(tokens, 0), fmt::format("macro calls nest past the limit of {}", max_call_depth));
    Tokens out;
    std::size_t next = 0;
    expand([&] { return next < tokens.size() ? &tokens[next++] : nullptr; }, out, in_directive);
    --depth_;
    return out;
}

std::vector<Tokens> Macros::read_arguments(Input& input, const Token& name, const Macro& macro) {
    const std::size_t wanted = macro.parameters.size();
    const bool variadic = wanted > 0 && macro.parameters.back() == rest_parameter;
    std::vector<Tokens> arguments(1);
    for (int depth = 0;;) {
        const std::optional<Token> token = input.next();
        if (!token) throw error_at(name, fmt::format("the call of macro '{}' has no closing ')'", name.text));
        spend(0, name);
        if (*token == "(") ++depth;
        if (*token == ")" && depth-- == 0) break;
        if (*token == "," && depth == 0 && (!variadic || arguments.size() != wanted))
            arguments.emplace_back();
        else
            arguments.back().push_back(*token);
    }
    if (wanted == 0 && arguments.size() == 1 && arguments.front().empty()) arguments.clear();
    if (variadic && arguments.size() + 1 == wanted) arguments.emplace_back();
    if (arguments.size() != wanted)
        throw error_at(
            name, fmt::format("macro '{}' takes {} arguments and is given {}", name.text, wanted, arguments.size()));
    return arguments;
}

void Macros::paste(Tokens& left, TokenSpan right) {
    const Token last = left.back();
    left.pop_back();
    spend(last.text.size() + right.front().text.size(), last);
    append(left, code_->write(std::string(last.text).append(right.front().text), last));
    append(left, right.subspan(1));
}

Tokens Macros::substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments,
                          bool in_directive) {
    spend(macro.body.size() * (1 + macro.parameters.size() / 16), name);
    Tokens out;
    out.reserve(macro.body.size());
    std::vector<std::optional<Tokens>> expanded(arguments.size());
    bool has_left_operand = false;
    for (std::size_t i = 0; i < macro.body.size(); ++i) {
        Token token = macro.body[i];
        if (token == "##") continue;
        token.file = name.file;
        token.line = name.line;
        const bool pasted = token_at(macro.body, i - 1) == "##";
        const auto parameter =
            static_cast<std::size_t>(std::ranges::find(macro.parameters, token.text) - macro.parameters.begin());

        TokenSpan piece(&token, 1);
        if (parameter < arguments.size() && token_at(macro.body, i - 1) == "#") {
            out.pop_back();
            token.text = code_->keep('"' + spelling(arguments[parameter]) + '"');
            token.kind = TokenKind::string;
            spend(token.text.size(), name);
        } else if (parameter < arguments.size() && (pasted || token_at(macro.body, i + 1) == "##")) {
            piece = arguments[parameter];
        } else if (parameter < arguments.size()) {
            if (!expanded[parameter]) expanded[parameter] = expand_all(arguments[parameter], in_directive);
            piece = *expanded[parameter];
        }

        if (piece.size() > 1) spend(piece.size(), name);
        if (pasted && has_left_operand && !piece.empty() && !out.empty())
            paste(out, piece);
        else
            append(out, piece);
        has_left_operand = !piece.empty() || (pasted && has_left_operand);
    }
    return out;
}

}  // namespace drawcost::inline shader_import
