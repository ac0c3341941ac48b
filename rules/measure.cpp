#include "rules/measure.h"

#include <algorithm>

#include "rules/rule.h"

namespace drawcost::inline rules {

std::string words_for(Measure measure) {
    std::string words(measure == Measure::longest_cycles ? "cycles on the longest path" : info_of(measure).name);
    std::ranges::replace(words, '_', ' ');
    return words;
}

std::string to_text(Measure measure, double value) {
    if (info_of(measure).name.ends_with("_bytes")) return to_text(Bytes{1} * value);
    if (measure == Measure::clocks) return to_text(Cycles{value});
    const bool is_count = measure == Measure::registers || measure == Measure::variants ||
                          measure == Measure::unbounded_loops ||
                          (measure >= Measure::triangles && measure <= Measure::levels);
    return is_count ? count_text(value) : fmt::format("{:.2f}", value);
}

}  // namespace drawcost::inline rules
