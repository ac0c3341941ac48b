#include "rules/facts/target.h"

#include <array>
#include <cmath>
#include <limits>

namespace drawcost::inline rules {
namespace {

constexpr Threshold clock_share_limit{"clock_share", 0.8, "the share of the GPU's top clock that frames may use"};
constexpr Threshold bandwidth_limit{"bandwidth_gb_per_s", 4, "memory traffic, read plus written"};
constexpr Threshold triangles_limit{"frame_triangles", {}, "triangles in a frame; one for each 5 pixels unless set"};
constexpr Threshold pixel_limit{
    "pixel_cycles", {}, "cycles a pixel; the frame's clocks times cores over pixels unless set"};
constexpr Threshold vertex_limit{"vertex_cycles", {}, "cycles a vertex; the same over `frame_triangles` unless set"};
constexpr Threshold vertex_rate_limit{"vertex_gb_per_s", 0.5,
                                      "the traffic that advice on vertex size is weighed against"};
constexpr Threshold notable_share_limit{"notable_share", 0.01, "advice must save this share of a frame's budget"};
constexpr Threshold notable_memory_limit{"notable_memory_kb", 250, "advice on memory must save this much"};

/// A visible triangle should cover 10 pixels, and about half of all triangles face away.
constexpr double pixels_for_a_triangle = 5;

double set_or(double set, double derived) { return std::isinf(set) ? derived : set; }

}  // namespace

std::span<const Threshold* const> shared_thresholds() {
    static constexpr std::array all{&clock_share_limit,   &bandwidth_limit,     &triangles_limit,
                                    &pixel_limit,         &vertex_limit,        &vertex_rate_limit,
                                    &notable_share_limit, &notable_memory_limit};
    return all;
}

double Target::operator[](const Threshold& limit) const {
    const auto set = budgets.find(limit.name);
    return set != budgets.end() ? set->second : limit.usual.value_or(std::numeric_limits<double>::infinity());
}

double Target::clock_share() const { return (*this)[clock_share_limit]; }
BytesPerSecond Target::bandwidth() const { return {(*this)[bandwidth_limit] * 1e9}; }
Cycles Target::frame_clocks() const { return device.max_clock * Seconds{clock_share() / tier.fps}; }
Bytes Target::frame_bytes() const { return bandwidth() * Seconds{1 / tier.fps}; }

double Target::frame_triangles() const {
    return set_or((*this)[triangles_limit],
                  std::round(static_cast<double>(resolution().pixels()) / pixels_for_a_triangle));
}

Cycles Target::pixel_cycles() const {
    return {
        set_or((*this)[pixel_limit], frame_clocks().value * device.cores / static_cast<double>(resolution().pixels()))};
}

Cycles Target::vertex_cycles() const {
    return {set_or((*this)[vertex_limit], frame_clocks().value * device.cores / frame_triangles())};
}

double Target::notable_share() const { return (*this)[notable_share_limit]; }
double Target::notable_vertices() const { return frame_triangles() * notable_share(); }
Bytes Target::notable_memory() const { return Bytes{1000} * (*this)[notable_memory_limit]; }

Bytes Target::notable_vertex_bytes() const {
    return BytesPerSecond{(*this)[vertex_rate_limit] * 1e9} * Seconds{notable_share() / tier.fps};
}

}  // namespace drawcost::inline rules
