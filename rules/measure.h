#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace drawcost::inline rules {

enum class Measure : std::uint8_t {
    cycles,
    arithmetic,
    load_store,
    varying,
    texture,
    registers,
    occupancy,
    texture_samples,
    triangles,
    vertices,
    vertices_shaded,
    draws,
    geometry_bytes,
    width,
    height,
    levels,
    texture_bytes,
    clocks,
    bandwidth_bytes,
    time_ms,
    power_mw,
    overdraw,
    longest_cycles,   ///< Of a shader's longest path.
    unbounded_loops,  ///< Those whose trips no code limits, so that even the longest path is a guess.
    variants,         ///< Of one shader in a bundle, over its passes.
};

struct MeasureInfo {
    std::string_view name;
    /// Set for the measures that a baseline records: a rise under it is never a regression, whatever its share.
    std::optional<double> least_rise;
};

inline constexpr std::array<MeasureInfo, 25> measures{{
    {"cycles", 0.1},
    {"arithmetic"},
    {"load_store"},
    {"varying"},
    {"texture"},
    {"registers"},
    {"occupancy"},
    {"texture_samples"},
    {"triangles", 50},
    {"vertices"},
    {"vertices_shaded"},
    {"draws", 1},
    {"geometry_bytes", 4096},
    {"width"},
    {"height"},
    {"levels"},
    {"texture_bytes", 4096},
    {"clocks", 1000},
    {"bandwidth_bytes", 4096},
    {"time_ms"},
    {"power_mw"},
    {"overdraw"},
    {"longest_cycles", 0.1},
    {"unbounded_loops", 1},
    {"variants", 8},
}};
[[nodiscard]] constexpr const MeasureInfo& info_of(Measure measure) {
    return measures.at(static_cast<std::size_t>(measure));
}
/// Its name in a sentence.
[[nodiscard]] std::string words_for(Measure measure);
/// For people, with its unit.
[[nodiscard]] std::string to_text(Measure measure, double value);

}  // namespace drawcost::inline rules
