#include "estimator/shader/ir/range.h"

#include <array>
#include <bit>
#include <cassert>
#include <numbers>

namespace drawcost::ir {
namespace {

constexpr Range non_negative{0, unbounded};
constexpr Range either{0, 1};
constexpr double values_in_32_bits = 0x1p32;
/// A wider mask only unpacks a field, and says nothing of how large its value gets.
constexpr double widest_limiting_mask = 4095;

template <class Increasing>
Range mapped(Range a, Increasing function) {
    return {function(a.least), function(a.most)};
}

Range truncated(Range a) {
    return mapped(a, [](double x) { return std::trunc(x); });
}
Range floored(Range a) {
    return mapped(a, [](double x) { return std::floor(x); });
}
Range lower(Range a, Range b) { return {std::min(a.least, b.least), std::min(a.most, b.most)}; }
Range higher(Range a, Range b) { return -lower(-a, -b); }
Range magnitude(Range a) { return {std::max({a.least, -a.most, 0.0}), std::max(a.most, -a.least)}; }
Range reciprocal(Range a) { return a.least > 0 || a.most < 0 ? Range{1 / a.most, 1 / a.least} : Range{}; }
Range root(Range a) {
    return mapped(a, [](double x) { return std::sqrt(std::max(x, 0.0)); });
}

/// Of integers. What a division by zero gives is undefined, so the divisor is taken to be something else.
Range quotient(Range a, Range b) {
    if (b.least < 0) return hull(magnitude(a), -magnitude(a));
    const double least = std::max(b.least, 1.0);
    const double most = std::max(b.most, 1.0);
    return truncated({a.least / (a.least < 0 ? least : most), a.most / (a.most < 0 ? most : least)});
}

Range power_of_two(Range shift) {
    if (shift.least < 0 || shift.most > 31) shift = {0, 31};
    return mapped(shift, [](double x) { return std::exp2(x); });
}

Range as_field(double most) { return most <= widest_limiting_mask ? Range{0, most} : non_negative; }

Range shifted_right(Range a, Range shift, Type type) {
    const Range result = floored(a * reciprocal(power_of_two(shift)));
    if (a.least < 0 || type != Type::i32) return result;
    return intersection(result, as_field(values_in_32_bits / power_of_two(shift).least - 1));
}

Range masked(Range a, Range b) {
    if (a.least < 0 && b.least < 0) return {};
    const auto widest = [](Range mask) { return mask.least < 0 ? unbounded : mask.most; };
    return as_field(std::min(widest(a), widest(b)));
}

Range compared(Op op, Type source, Range a, Range b) {
    if (const std::optional<Ordering> order = ordering_of(op, true)) {
        if (order->is_unsigned) {
            a = as_unsigned(a, source);
            b = as_unsigned(b, source);
        }
        const bool must_hold = order->is_strict ? a.most < b.least : a.most <= b.least;
        const bool may_hold = order->is_strict ? a.least < b.most : a.least <= b.most;
        return {must_hold ? 1.0 : 0.0, may_hold ? 1.0 : 0.0};
    }
    if (a.most >= b.least && b.most >= a.least) return either;
    return Range::exactly(op == Op::fne || op == Op::ine ? 1 : 0);
}

Range fold_inexact(Op op, Type type, Type source, Range a, Range b) {
    constexpr double pi = std::numbers::pi;
    switch (op) {
        case Op::fadd:
        case Op::iadd: return a + b;
        case Op::isub: return a - b;
        case Op::fmul:
        case Op::imul: return a * b;
        case Op::fmin:
        case Op::imin:
        case Op::logical_and: return lower(a, b);
        case Op::fmax:
        case Op::imax:
        case Op::logical_or: return higher(a, b);
        case Op::umin: return lower(as_unsigned(a, type), as_unsigned(b, type));
        case Op::umax: return higher(as_unsigned(a, type), as_unsigned(b, type));
        case Op::logical_not: return Range::exactly(1) - a;
        case Op::fneg: return -a;
        case Op::fabs:
        case Op::iabs: return magnitude(a);
        case Op::saturate: return mapped(a, [](double x) { return either.nearest_to(x); });
        case Op::floor: return floored(a);
        case Op::ceil: return -floored(-a);
        case Op::round: return mapped(a, [](double x) { return std::nearbyint(x); });
        case Op::trunc:
        case Op::float_to_int: return truncated(a);
        case Op::float_to_uint: return truncated(higher(a, Range::exactly(0)));
        case Op::fract: return {0, std::nextafter(1.0F, 0.0F)};
        case Op::sign:
        case Op::sin:
        case Op::cos: return {-1, 1};
        case Op::asin:
        case Op::atan: return {-pi / 2, pi / 2};
        case Op::acos: return {0, pi};
        case Op::atan2: return {-pi, pi};
        case Op::reciprocal: return reciprocal(a);
        case Op::sqrt: return root(a);
        case Op::inverse_sqrt: return intersection(non_negative, reciprocal(root(a)));
        case Op::exp2: return mapped(a, [](double x) { return std::exp2(x); });
        case Op::log2: return mapped(a, [](double x) { return std::log2(std::max(x, 0.0)); });
        case Op::idiv: return quotient(a, b);
        case Op::udiv: return quotient(as_unsigned(a, type), as_unsigned(b, type));
        case Op::shift_left: return a * power_of_two(b);
        case Op::shift_right: return shifted_right(as_unsigned(a, type), b, type);
        case Op::shift_right_signed: return shifted_right(a, b, type);
        case Op::bit_and: return masked(a, b);
        case Op::bit_or:
        case Op::bit_xor:
            if (a.least < 0 || b.least < 0) return {};
            return {op == Op::bit_or ? std::max(a.least, b.least) : 0, a.most + b.most};
        case Op::bit_count: return {0, 8.0 * byte_size(source)};
        case Op::highest_bit: return {-1, 8.0 * byte_size(source) - 1};
        case Op::resize: return is_float(type) || a.least >= 0 ? a : Range{};
        case Op::int_to_float: return a;
        case Op::uint_to_float: return as_unsigned(a, source);
        default: return Range::any(type);
    }
}

}  // namespace

Range Range::of_constant(Type type, Bits bits) {
    if (is_float(type)) return stored_as(exactly(std::bit_cast<double>(bits)), type);
    if (type == Type::i64) return stored_as(exactly(static_cast<double>(static_cast<std::int64_t>(bits))), type);
    return exactly(static_cast<std::int32_t>(bits));
}

Range operator*(Range a, Range b) {
    const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
    const auto [least, most] =
        std::minmax({times(a.least, b.least), times(a.least, b.most), times(a.most, b.least), times(a.most, b.most)});
    return {least, most};
}

Range intersection(Range a, Range b) {
    const Range shared{std::max(a.least, b.least), std::min(a.most, b.most)};
    return shared.least <= shared.most ? shared : a;
}

Range as_unsigned(Range range, Type type) {
    if (range.least >= 0) return range;
    const bool is_high = type == Type::i32 && range.most < 0 && std::isfinite(range.least);
    return is_high ? range + Range::exactly(values_in_32_bits) : non_negative;
}

Range stored_as(Range range, Type type) {
    if (is_float(type)) range = mapped(range, [&](double x) { return std::bit_cast<double>(bits_of(type, x)); });
    if (std::isnan(range.least) || range.least == unbounded) range.least = -unbounded;
    if (std::isnan(range.most) || range.most == -unbounded) range.most = unbounded;
    if (is_float(type)) return range;
    // A double holds the whole numbers of up to 53 bits.
    const double limit = type == Type::i64 ? 0x1p53 : 0x1p31;
    const auto fits = [&](double end) { return std::isinf(end) || (end >= -limit && end < limit); };
    return fits(range.least) && fits(range.most) ? range : Range{};
}

Range fold_ranges(Op op, Type type, Type source, std::span<const Range> operands) {
    assert(is_arithmetic(op) && takes_operands(op, operands.size()));
    if (std::ranges::all_of(operands, &Range::is_exact)) {
        std::array<Bits, 3> bits{};
        for (std::size_t i = 0; i < operands.size(); ++i) {
            const bool is_second_integer = i == 1 && op == Op::ldexp;
            const Type own = op == Op::select && i > 0 ? type : source;
            bits.at(i) = bits_of(is_second_integer ? Type::i32 : own, operands[i].least);
        }
        return Range::of_constant(type, fold(op, type, source, bits));
    }
    if (op == Op::select) return hull(operands[1], operands[2]);
    if (is_comparison(op)) return compared(op, source, operands[0], operands[1]);
    return stored_as(fold_inexact(op, type, source, operands[0], operands.back()), type);
}

std::optional<Ordering> ordering_of(Op comparison, bool holds) {
    const bool is_strict = comparison == Op::flt || comparison == Op::ilt || comparison == Op::ult;
    if (!is_strict && comparison != Op::fle && comparison != Op::ile && comparison != Op::ule) return std::nullopt;
    return Ordering{holds, is_strict == holds, comparison == Op::ult || comparison == Op::ule};
}

}  // namespace drawcost::ir
