#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/input_error.h"

namespace drawcost::inline base {

/// A number with a unit: adding Bytes to Cycles does not compile.
template <class Unit, class Number = double>
struct Quantity {
    Number value{};

    auto operator<=>(const Quantity&) const = default;
    constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
    constexpr Quantity& operator-=(Quantity other) { return *this = *this - other; }
    friend constexpr Quantity operator+(Quantity a, Quantity b) { return {a.value + b.value}; }
    friend constexpr Quantity operator-(Quantity a, Quantity b) { return {a.value - b.value}; }
    friend constexpr double operator/(Quantity a, Quantity b) { return a.real() / b.real(); }

    /// Whole units round to the nearest.
    template <class Factor>
        requires std::is_arithmetic_v<Factor>
    friend constexpr Quantity operator*(Quantity a, Factor factor) {
        if constexpr (std::is_integral_v<Number> && std::is_floating_point_v<Factor>)
            return {static_cast<Number>(a.real() * factor + 0.5)};  // NOLINT(bugprone-incorrect-roundings): unsigned
        else
            return {a.value * static_cast<Number>(factor)};
    }
    friend constexpr Quantity operator/(Quantity a, double divisor) {
        if constexpr (std::is_integral_v<Number>)
            return a * (1 / divisor);
        else
            return {a.value / divisor};
    }

    [[nodiscard]] constexpr double real() const { return static_cast<double>(value); }
};

using Bytes = Quantity<struct ByteUnit, std::uint64_t>;
using Cycles = Quantity<struct CycleUnit>;
using Seconds = Quantity<struct SecondUnit>;
using Hertz = Quantity<struct HertzUnit>;
using BytesPerSecond = Quantity<struct BytePerSecondUnit>;
using Watts = Quantity<struct WattUnit>;

constexpr Seconds operator/(Cycles cycles, Hertz clock) { return {cycles.value / clock.value}; }
constexpr Cycles operator*(Hertz clock, Seconds time) { return {clock.value * time.value}; }
constexpr Seconds operator/(Bytes bytes, BytesPerSecond rate) { return {bytes.real() / rate.value}; }
constexpr BytesPerSecond operator/(Bytes bytes, Seconds time) { return {bytes.real() / time.value}; }
constexpr Bytes operator*(BytesPerSecond rate, Seconds time) { return Bytes{1} * (rate.value * time.value); }

struct Resolution {
    static constexpr int max_side = 16384;
    int width = 0;
    int height = 0;

    /// Reads "1920x1080". Throws InputError at `where`.
    [[nodiscard]] static Resolution parse(std::string_view text, const SourceLocation& where = {});
    [[nodiscard]] constexpr std::int64_t pixels() const { return std::int64_t{width} * height; }
    auto operator<=>(const Resolution&) const = default;
};

/// For people: "121,496", "12.3 MB", "9.60 M", "13.3 ms", "720 MHz", "4.00 GB/s", "650 mW", "2310x1080".
/// Prefixes are decimal.
[[nodiscard]] std::string with_commas(std::uint64_t count);
[[nodiscard]] std::string to_text(Bytes bytes);
[[nodiscard]] std::string to_text(Cycles cycles);
[[nodiscard]] std::string to_text(Seconds time);
[[nodiscard]] std::string to_text(Hertz clock);
[[nodiscard]] std::string to_text(BytesPerSecond rate);
[[nodiscard]] std::string to_text(Watts power);
[[nodiscard]] std::string to_text(Resolution resolution);

}  // namespace drawcost::inline base
