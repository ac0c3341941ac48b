#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/shader/limits.h"

// The inline namespace keeps plain names such as Token and Program from clashing with other layers' when linking.
namespace drawcost::inline shader_import {

struct SourceText;

enum class TokenKind : std::uint8_t { word, number, string, symbol };

/// A token of GLSL, HLSL or a language like them. It keeps its place in the user's file through every rewrite.
struct Token {
    std::string_view text;
    const SourceText* file = nullptr;  ///< Null for text of ours.
    int line = 0;
    TokenKind kind = TokenKind::symbol;
    bool starts_line = false;
    bool spaced = false;     ///< White space or a comment comes before it.
    bool expandable = true;  ///< False for a macro's name inside its own expansion.

    [[nodiscard]] bool is_word() const { return kind == TokenKind::word; }
    [[nodiscard]] bool starts_directive() const { return starts_line && text == "#"; }
    [[nodiscard]] bool is_any(std::initializer_list<std::string_view> choices) const {
        return std::ranges::any_of(choices, [this](std::string_view choice) { return *this == choice; });
    }
    [[nodiscard]] std::string_view unquoted() const {
        return kind == TokenKind::string ? text.substr(1, text.size() - 2) : text;
    }
    [[nodiscard]] SourceLocation where() const;
    bool operator==(std::string_view other) const {
        return text.size() == other.size() && (text.empty() || (text.front() == other.front() && text == other));
    }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// The tokens point into `text`. Throws InputError for a comment that never ends, and past the `most` tokens.
/// `spliced_comments` gets each line whose comment ends in a backslash and so takes in a line of code.
[[nodiscard]] Tokens tokenize(std::string_view text, const SourceText* file = nullptr,
                              std::size_t most = max_shader_tokens, std::vector<int>* spliced_comments = nullptr);

/// The token at `index`, or an empty one when there is none; an index of -1 has none.
[[nodiscard]] inline const Token& token_at(TokenSpan tokens, std::size_t index) {
    static constexpr Token none;
    return index < tokens.size() ? tokens[index] : none;
}
/// The tokens from `start` to the end of its line.
[[nodiscard]] TokenSpan line_from(TokenSpan tokens, std::size_t start);
/// The index of the bracket that closes the one at `open`, or the size of `tokens`.
[[nodiscard]] std::size_t closing_bracket(TokenSpan tokens, std::size_t open);
[[nodiscard]] bool mentions(TokenSpan tokens, std::string_view text);
/// The tokens as they were written, with single spaces.
[[nodiscard]] std::string spelling(TokenSpan tokens);
void append(Tokens& to, TokenSpan more);

/// A fault at `token`, with the text of its line.
[[nodiscard]] InputError error_at(const Token& token, const std::string& reason, ErrorKind kind = ErrorKind::fault);

/// Tokens being rewritten, with the text that the rewrites add. Copies share that text, on one thread.
class Code {
public:
    Tokens tokens;

    [[nodiscard]] std::string_view keep(std::string text) { return added_->emplace_back(std::move(text)); }
    /// The tokens of `text`, placed on the line of `at`.
    [[nodiscard]] Tokens write(std::string text, const Token& at = {});
    void prepend(std::string text);
    void rename(std::string_view from, std::string to);

private:
    std::shared_ptr<std::deque<std::string>> added_ = std::make_shared<std::deque<std::string>>();
};

}  // namespace drawcost::inline shader_import
