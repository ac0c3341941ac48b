#include "estimator/import/shader/text/condition.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text/integer_text.h"

namespace drawcost::inline shader_import {
namespace {

/// Unsigned, so that overflow wraps; comparison and division read it as signed.
using Value = std::uint64_t;
constexpr std::int64_t as_signed(Value value) { return static_cast<std::int64_t>(value); }
constexpr Value truth(bool value) { return value ? 1 : 0; }
constexpr Value quotient(Value a, Value b) {
    if (b == 0) return 0;
    return as_signed(b) == -1 ? 0 - a : static_cast<Value>(as_signed(a) / as_signed(b));
}

struct Operator {
    std::string_view symbol;
    int precedence;
    Value (*apply)(Value, Value);
};

constexpr std::array<Operator, 18> operators{{
    {"||", 1, [](Value a, Value b) { return truth(a != 0 || b != 0); }},
    {"&&", 2, [](Value a, Value b) { return truth(a != 0 && b != 0); }},
    {"|", 3, [](Value a, Value b) { return a | b; }},
    {"^", 4, [](Value a, Value b) { return a ^ b; }},
    {"&", 5, [](Value a, Value b) { return a & b; }},
    {"==", 6, [](Value a, Value b) { return truth(a == b); }},
    {"!=", 6, [](Value a, Value b) { return truth(a != b); }},
    {"<", 7, [](Value a, Value b) { return truth(as_signed(a) < as_signed(b)); }},
    {">", 7, [](Value a, Value b) { return truth(as_signed(a) > as_signed(b)); }},
    {"<=", 7, [](Value a, Value b) { return truth(as_signed(a) <= as_signed(b)); }},
    {">=", 7, [](Value a, Value b) { return truth(as_signed(a) >= as_signed(b)); }},
    {"<<", 8, [](Value a, Value b) { return a << (b % 64); }},
    {">>", 8, [](Value a, Value b) { return static_cast<Value>(as_signed(a) >> (b % 64)); }},
    {"+", 9, [](Value a, Value b) { return a + b; }},
    {"-", 9, [](Value a, Value b) { return a - b; }},
    {"*", 10, [](Value a, Value b) { return a * b; }},
    {"/", 10, quotient},
    {"%", 10, [](Value a, Value b) { return a - quotient(a, b) * b; }},
}};

class Parser {
public:
    Parser(TokenSpan tokens, const Token& directive) : tokens_(tokens), directive_(&directive) {}

    bool run() {
        const Value value = choice(0, true);
        if (at_ < tokens_.size()) fail();
        return value != 0;
    }

private:
    [[noreturn]] void fail() const {
        throw error_at(*directive_, at_ < tokens_.size()
                                        ? fmt::format("'{}' has no place in this condition", tokens_[at_].text)
                                        : "the condition is incomplete");
    }

    bool take(std::string_view text) {
        if (token_at(tokens_, at_) != text) return false;
        ++at_;
        return true;
    }

    /// `counts` is false on the side of `&&`, `||` or `?` that is not taken, where dividing by zero is no fault.
    Value choice(int depth, bool counts) {
        const Value test = binary(1, depth, counts);
        if (!take("?")) return test;
        const Value first = choice(depth + 1, counts && test != 0);
        if (!take(":")) fail();
        const Value second = choice(depth + 1, counts && test == 0);
        return test != 0 ? first : second;
    }

    Value binary(int least_precedence, int depth, bool counts) {
        Value left = operand(depth, counts);
        for (;;) {
            const auto* op = std::ranges::find(operators, token_at(tokens_, at_).text, &Operator::symbol);
            if (op == operators.end() || op->precedence < least_precedence) return left;
            ++at_;
            const bool decided = op->symbol == (left != 0 ? "||" : "&&");
            const Value right = binary(op->precedence + 1, depth, counts && !decided);
            if (counts && right == 0 && (op->symbol == "/" || op->symbol == "%"))
                throw error_at(*directive_, "the condition divides by zero");
            left = op->apply(left, right);
        }
    }

    Value operand(int depth, bool counts) {
        constexpr int max_depth = 200;
        if (depth > max_depth)
            throw error_at(*directive_, fmt::format("the condition nests past the limit of {}", max_depth));
        if (take("!")) return truth(operand(depth + 1, counts) == 0);
        if (take("~")) return ~operand(depth + 1, counts);
        if (take("-")) return 0 - operand(depth + 1, counts);
        if (take("+")) return operand(depth + 1, counts);
        if (take("(")) {
            const Value value = choice(depth + 1, counts);
            if (!take(")")) fail();
            return value;
        }
        const Token& token = token_at(tokens_, at_);
        Value value = 0;  // A name that is no macro counts as 0.
        if (token.kind == TokenKind::number) {
            const std::optional<Value> number = to_integer_literal(token.text);
            if (!number) fail();
            value = *number;
        } else if (!token.is_word()) {
            fail();
        }
        ++at_;
        return value;
    }

    TokenSpan tokens_;
    const Token* directive_;
    std::size_t at_ = 0;
};

}  // namespace

bool evaluate_condition(TokenSpan expression, const Token& directive) { return Parser(expression, directive).run(); }

}  // namespace drawcost::inline shader_import
