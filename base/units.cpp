#include "base/units.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <memory>

#include "base/text/names.h"
#include "base/text/text.h"

namespace drawcost::inline base {
namespace {

std::string three_digits(double value) {
    const double size = std::abs(value);
    if (size >= 99.95 || size == 0) return fmt::format("{:.0f}", value);
    if (size >= 9.995) return fmt::format("{:.1f}", value);
    return size >= 0.9995 ? fmt::format("{:.2f}", value) : fmt::format("{:.3f}", value);
}

std::string with_prefix(double value, std::string_view unit) {
    constexpr std::array<std::string_view, 5> prefixes{"", "k", "M", "G", "T"};
    std::size_t step = 0;
    for (; std::abs(value) >= 999.5 && step + 1 < prefixes.size(); ++step) value /= 1000;
    if (step == 0 && unit.empty()) return three_digits(value);
    return fmt::format("{} {}{}", three_digits(value), prefixes.at(step), unit);
}

/// 0 unless `text` is a number, with or without spaces around it.
int whole_number(std::string_view text) { return to_number<int>(trimmed(text, " ")).value_or(0); }

}  // namespace

Resolution Resolution::parse(std::string_view text, const SourceLocation& where) {
    const std::string lowered = lower_case(text);
    const std::size_t cross = lowered.find('x');
    const Resolution parsed{whole_number(lowered.substr(0, cross)),
                            cross == std::string::npos ? 0 : whole_number(lowered.substr(cross + 1))};
    if (parsed.width < 1 || parsed.height < 1 || parsed.width > max_side || parsed.height > max_side)
        throw InputError(where, fmt::format("'{}' is not a resolution: write WIDTHxHEIGHT, such as 1920x1080, with "
                                            "sides from 1 to {}",
                                            text, max_side));
    return parsed;
}

std::string with_commas(std::uint64_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", with_commas(count / 1000), count % 1000);
}

std::string to_text(Bytes bytes) {
    return bytes.value < 1000 ? fmt::format("{} B", bytes.value) : with_prefix(bytes.real(), "B");
}
std::string to_text(Cycles cycles) { return with_prefix(cycles.value, ""); }
std::string to_text(Seconds time) { return three_digits(time.value * 1e3) + " ms"; }
std::string to_text(Hertz clock) { return with_prefix(clock.value, "Hz"); }
std::string to_text(BytesPerSecond rate) { return with_prefix(rate.value, "B/s"); }
std::string to_text(Watts power) { return three_digits(power.value * 1e3) + " mW"; }
std::string to_text(Resolution resolution) { return fmt::format("{}x{}", resolution.width, resolution.height); }

}  // namespace drawcost::inline base
