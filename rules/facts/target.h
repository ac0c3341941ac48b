#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "rules/facts/tier.h"

namespace drawcost::inline rules {

/// A threshold that `budgets` in drawcost.toml can set.
struct Threshold {
    std::string_view name;
    std::optional<double> usual;  ///< Unset when it follows from the device, or applies only where it is set.
    std::string_view meaning;
};

/// The limits that no one rule owns.
[[nodiscard]] std::span<const Threshold* const> shared_thresholds();

/// What an asset is held to: one device of one tier, with the budgets of the asset's path.
struct Target {
    const Tier& tier;
    const Device& device;
    const Budgets& budgets;

    /// Infinity for a limit that is not set and has no usual value.
    [[nodiscard]] double operator[](const Threshold& limit) const;
    [[nodiscard]] Resolution resolution() const { return tier.resolution_on(device); }

    [[nodiscard]] double clock_share() const;
    [[nodiscard]] BytesPerSecond bandwidth() const;
    [[nodiscard]] Cycles frame_clocks() const;
    [[nodiscard]] Bytes frame_bytes() const;
    [[nodiscard]] double frame_triangles() const;
    /// What one thread may take on one core, when the whole frame goes to one layer of pixels, or to its vertices.
    [[nodiscard]] Cycles pixel_cycles() const;
    [[nodiscard]] Cycles vertex_cycles() const;

    /// Advice that saves less than these is noise.
    [[nodiscard]] double notable_share() const;
    [[nodiscard]] double notable_vertices() const;
    [[nodiscard]] Bytes notable_vertex_bytes() const;
    [[nodiscard]] Bytes notable_memory() const;
};

}  // namespace drawcost::inline rules
