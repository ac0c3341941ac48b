#include "estimator/import/shader/text/token.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "estimator/import/shader/text/sources.h"

namespace drawcost::inline shader_import {

SourceLocation Token::where() const { return file ? SourceLocation{file->path(), line} : SourceLocation{}; }

TokenSpan line_from(TokenSpan tokens, std::size_t start) {
    std::size_t end = start + 1;
    while (end < tokens.size() && !tokens[end].starts_line) ++end;
    return tokens.subspan(start, end - start);
}

std::size_t closing_bracket(TokenSpan tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t i = open; i < tokens.size(); ++i) {
        if (tokens[i].kind != TokenKind::symbol) continue;
        const char c = tokens[i].text.front();
        if (c == '(' || c == '[' || c == '{') ++depth;
        if ((c == ')' || c == ']' || c == '}') && --depth == 0) return i;
    }
    return tokens.size();
}

bool mentions(TokenSpan tokens, std::string_view text) {
    return std::ranges::any_of(tokens, [text](const Token& token) { return token == text; });
}

std::string spelling(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens) {
        if (token.spaced && !text.empty()) text += ' ';
        text += token.text;
    }
    return text;
}

void append(Tokens& to, TokenSpan more) { to.insert(to.end(), more.begin(), more.end()); }

InputError error_at(const Token& token, const std::string& reason, ErrorKind kind) {
    const std::string line = token.file ? token.file->excerpt(token.line) : "";
    return {token.where(), line.empty() ? reason : fmt::format("{}, in `{}`", reason, line), kind};
}

Tokens Code::write(std::string text, const Token& at) {
    Tokens written = tokenize(keep(std::move(text)));
    for (Token& token : written) {
        token.file = at.file;
        token.line = at.line;
    }
    return written;
}

void Code::prepend(std::string text) {
    const Tokens written = write(std::move(text));
    tokens.insert(tokens.begin(), written.begin(), written.end());
}

void Code::rename(std::string_view from, std::string to) {
    const std::string_view kept = keep(std::move(to));
    for (Token& token : tokens)
        if (token == from) token.text = kept;
}

}  // namespace drawcost::inline shader_import
