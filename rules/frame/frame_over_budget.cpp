#include <algorithm>

#include "rules/facts/frame_facts.h"

namespace drawcost::inline rules {
namespace {

void check_frame(const FrameFacts& facts, const Target& /*target*/, Problems& problems) {
    const FrameCost& frame = facts.frame;
    const auto cause = [&](std::string_view budget) {
        const auto found = std::ranges::find(frame.diagnosis, budget, &Cause::budget);
        return found == frame.diagnosis.end() ? "" : ": " + found->message;
    };
    const Verdict& verdict = frame.verdict;
    if (verdict.clocks_used > 1) {
        problems.push_back(
            {.message = fmt::format("{} clocks; the budget at {} fps is {}{}", to_text(frame.cost.clocks),
                                    frame.budget.fps, to_text(verdict.budget_clocks), cause("clocks")),
             .value = frame.cost.clocks.value,
             .limit = verdict.budget_clocks.value,
             .aspect = "clocks"});
    }
    if (const Bytes bytes = frame.cost.counters.bytes(); verdict.bytes_used > 1) {
        problems.push_back({.message = fmt::format("{} of traffic; the budget at {} fps is {}{}", to_text(bytes),
                                                   frame.budget.fps, to_text(verdict.budget_bytes), cause("bandwidth")),
                            .value = bytes.real(),
                            .limit = verdict.budget_bytes.real(),
                            .aspect = "bandwidth"});
    }
    if (verdict.memory_used > 1) {
        const Bytes budget = *frame.budget.texture_memory;
        problems.push_back({.message = fmt::format("{} of textures; the budget is {}{}", to_text(frame.texture_memory),
                                                   to_text(budget), cause("texture memory")),
                            .value = frame.texture_memory.real(),
                            .limit = budget.real(),
                            .aspect = "memory"});
    }
}

}  // namespace

extern const Rule frame_over_budget_rule{
    .name = "frame-over-budget",
    .group = "frame",
    .severity = Severity::error,
    .summary = "A frame needs more clocks, bandwidth or memory than the device has",
    .why =
        "Past the clock budget a device has no headroom for a busy moment or for heat, and drops frames. Past the "
        "bandwidth budget it heats up and throttles.",
    .when =
        "The worst view takes more than `clock_share` of the top clock, or more than `bandwidth_gb_per_s`, at the "
        "tier's frame rate; or the frame's textures take more than `frame_texture_mb`.",
    .fix = "`drawcost frame` shows the passes and draws behind it.",
    .engine_fixes =
        {{{Engine::godot,
           "`drawcost frame --advise` prices the fixes, such as `rendering/scaling_3d/scale`, MSAA, glow and shadows."},
          {Engine::unity, "`drawcost frame --advise` prices the fixes, such as Render Scale, MSAA, HDR and shadows."}}},
    .source = "UWA's mobile GPU analysis",
    .thresholds = {&frame_texture_mb},
    .frame = check_frame};

}  // namespace drawcost::inline rules
