#include <algorithm>
#include <array>

#include "estimator/import/shader/text/sources.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

class Scanner {
public:
    Scanner(std::string_view text, const SourceText* file) : text_(text), file_(file) {}

    Tokens run() {
        Tokens tokens;
        tokens.reserve(text_.size() / 6);
        for (;;) {
            const std::size_t before = at_;
            const bool starts_line = skip_space() || tokens.empty();
            if (at_ >= text_.size()) return tokens;
            const std::size_t start = at_;
            const TokenKind kind = scan_token();
            tokens.push_back({text_.substr(start, at_ - start), file_, line_, kind, starts_line, start != before});
        }
    }

private:
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }

    void pass_line_end() {
        at_ += peek() == '\r' && peek(1) == '\n' ? 2 : 1;
        ++line_;
    }

    /// Passes a backslash that joins two lines. Editors leave blanks after it.
    bool pass_continuation() {
        if (peek() != '\\') return false;
        std::size_t ahead = 1;
        while (is_blank(peek(ahead))) ++ahead;
        if (!is_line_end(peek(ahead))) return false;
        at_ += ahead;
        pass_line_end();
        return true;
    }

    void pass_line_comment() {
        while (at_ < text_.size() && !is_line_end(text_[at_]))
            if (text_[at_] != '\\' || !is_line_end(peek(1)) || !pass_continuation()) ++at_;
    }

    void pass_block_comment() {
        const std::size_t end = text_.find("*/", at_ + 2);
        if (end == std::string_view::npos) throw error_at({.file = file_, .line = line_}, "this comment never ends");
        while (at_ < end + 2) {
            if (is_line_end(text_[at_]))
                pass_line_end();
            else
                ++at_;
        }
    }

    /// Returns whether a line ended.
    bool skip_space() {
        bool new_line = false;
        for (;;) {
            const char c = peek();
            if (is_blank(c)) {
                ++at_;
            } else if (is_line_end(c)) {
                pass_line_end();
                new_line = true;
            } else if (c == '/' && peek(1) == '/') {
                pass_line_comment();
            } else if (c == '/' && peek(1) == '*') {
                pass_block_comment();
            } else if (!pass_continuation()) {
                return new_line;
            }
        }
    }

    void pass_number() {
        const bool hexadecimal = peek(1) == 'x' || peek(1) == 'X';
        while (is_digit(peek()) || is_letter(peek()) || peek() == '.') {
            const bool exponent = !hexadecimal && (peek() == 'e' || peek() == 'E');
            at_ += exponent && (peek(1) == '+' || peek(1) == '-') ? 2 : 1;
        }
    }

    [[nodiscard]] std::size_t symbol_length() const {
        static constexpr std::array<std::string_view, 24> long_symbols{
            "<<=", ">>=", "...", "##", "::", "++", "--", "<<", ">>", "<=", ">=", "==",
            "!=",  "&&",  "||",  "^^", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
        if (peek(1) != '=' && peek(1) != peek()) return 1;
        const auto* found =
            std::ranges::find_if(long_symbols, [&](std::string_view s) { return text_.substr(at_).starts_with(s); });
        return found == long_symbols.end() ? 1 : found->size();
    }

    TokenKind scan_token() {
        if (is_letter(peek())) {
            while (is_letter(peek()) || is_digit(peek())) ++at_;
            return TokenKind::word;
        }
        if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
            pass_number();
            return TokenKind::number;
        }
        if (peek() == '"') {
            const std::size_t end = text_.find_first_of("\"\r\n", at_ + 1);
            if (end != std::string_view::npos && text_[end] == '"') {
                at_ = end + 1;
                return TokenKind::string;
            }
        }
        at_ += symbol_length();
        return TokenKind::symbol;
    }

    std::string_view text_;
    const SourceText* file_;
    std::size_t at_ = 0;
    int line_ = 1;
};

}  // namespace

Tokens tokenize(std::string_view text, const SourceText* file) { return Scanner(text, file).run(); }

}  // namespace drawcost::inline shader_import
