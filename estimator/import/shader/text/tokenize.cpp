#include <fmt/core.h>

#include <algorithm>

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
    Scanner(std::string_view text, const SourceText* file, std::vector<int>* spliced_comments = nullptr)
        : text_(text), file_(file), spliced_comments_(spliced_comments) {}

    template <class Visit>
    void run(Visit visit) {
        for (;;) {
            const std::size_t before = at_;
            const bool starts_line = skip_space() || before == 0;
            if (at_ >= text_.size()) return;
            const std::size_t start = at_;
            const TokenKind kind = scan_token();
            visit(Token{text_.substr(start, at_ - start), file_, line_, kind, starts_line, start != before});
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

    [[nodiscard]] bool line_starts_with_code() const {
        std::size_t ahead = 0;
        while (is_blank(peek(ahead))) ++ahead;
        const char first = peek(ahead);
        return first != '\0' && !is_line_end(first) && (first != '/' || peek(ahead + 1) != '/');
    }

    void pass_line_comment() {
        bool hides_code = false;
        while (at_ < text_.size() && !is_line_end(text_[at_])) {
            if (text_[at_] != '\\' || !is_line_end(peek(1)) || !pass_continuation()) {
                ++at_;
            } else if (spliced_comments_ && !hides_code && line_starts_with_code()) {
                hides_code = true;
                spliced_comments_->push_back(line_ - 1);
            }
        }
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
        const char first = peek();
        const auto is_any = [first](std::string_view choices) { return choices.find(first) != std::string_view::npos; };
        if (peek(1) == '=') return is_any("<>=!+-*/%&|^") ? 2 : 1;
        if (peek(1) != first) return 1;
        switch (first) {
            case '<':
            case '>': return peek(2) == '=' ? 3 : 2;
            case '.': return peek(2) == '.' ? 3 : 1;
            default: return is_any("#:+-&|^") ? 2 : 1;
        }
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
    std::vector<int>* spliced_comments_;
    std::size_t at_ = 0;
    int line_ = 1;
};

[[noreturn]] void refuse_tokens(const Token& at) {
    throw PastLimit({at.where(), fmt::format("the shader and its includes are past the limit of {} million tokens",
                                             max_shader_tokens / 1'000'000)});
}

}  // namespace

Tokens tokenize(std::string_view text, const SourceText* file, std::size_t most, std::vector<int>* spliced_comments) {
    // A token takes 32 bytes, so those of a long text are counted before any is kept.
    constexpr std::size_t short_text = std::size_t{1} << 20;
    std::size_t count = text.size() / 4;
    if (text.size() > std::min(most, short_text)) {
        count = 0;
        Scanner(text, file).run([&](const Token& token) {
            if (++count > most) refuse_tokens(token);
        });
    }
    Tokens tokens;
    tokens.reserve(count);
    Scanner(text, file, spliced_comments).run([&](const Token& token) { tokens.push_back(token); });
    return tokens;
}

}  // namespace drawcost::inline shader_import
