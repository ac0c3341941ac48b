#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

#include "estimator/shader/ir/fold.h"

namespace drawcost::ir {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The values that a scalar may have, ends included. Integers count as signed, and booleans as 0 and 1. An end that
/// only the width of the type sets is infinite, and arithmetic on such an end is taken not to wrap.
struct Range {
    double least = -unbounded;
    double most = unbounded;

    [[nodiscard]] static constexpr Range exactly(double value) { return {value, value}; }
    [[nodiscard]] static constexpr Range any(Type type) { return type == Type::boolean ? Range{0, 1} : Range{}; }
    [[nodiscard]] static Range of_constant(Type type, Bits bits);

    [[nodiscard]] bool is_exact() const { return least == most && std::isfinite(least); }
    [[nodiscard]] bool is(double value) const { return least == value && most == value; }
    [[nodiscard]] double nearest_to(double value) const { return std::max(least, std::min(value, most)); }
    bool operator==(const Range&) const = default;
};

[[nodiscard]] inline Range operator-(Range a) { return {-a.most, -a.least}; }
[[nodiscard]] inline Range operator+(Range a, Range b) { return {a.least + b.least, a.most + b.most}; }
[[nodiscard]] inline Range operator-(Range a, Range b) { return a + -b; }
[[nodiscard]] Range operator*(Range a, Range b);
[[nodiscard]] inline Range hull(Range a, Range b) { return {std::min(a.least, b.least), std::max(a.most, b.most)}; }
/// Ranges that share no value belong to code that never runs, and give `a`.
[[nodiscard]] Range intersection(Range a, Range b);

/// An integer's range when it is read as unsigned.
[[nodiscard]] Range as_unsigned(Range range, Type type);
/// `range` as a value of `type` holds it: rounded for a float, and anything for an integer that may have wrapped.
[[nodiscard]] Range stored_as(Range range, Type type);

/// As `fold`, over ranges.
[[nodiscard]] Range fold_ranges(Op op, Type type, Type source, std::span<const Range> operands);

/// What a comparison, or its opposite, says of its first operand and its second.
struct Ordering {
    bool first_is_lower = true;
    bool is_strict = false;
    bool is_unsigned = false;
};
[[nodiscard]] std::optional<Ordering> ordering_of(Op comparison, bool holds);

}  // namespace drawcost::ir
