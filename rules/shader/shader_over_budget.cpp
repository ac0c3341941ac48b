#include <algorithm>
#include <limits>
#include <map>

#include "base/files/path.h"
#include "rules/facts/frame_facts.h"
#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold compute_cycles{"compute_cycles", {}, "cycles a compute thread; none unless set"};

void check_shader(const ShaderFacts& shader, const Target& target, Problems& problems) {
    const Cycles budget = shader_budget(shader, target);
    const Cycles longest = shader.cycles(&PartCost::longest);
    if (shader.cycles() <= budget && longest <= budget) return;
    std::string_view thread = shader.is_fragment() ? "pixel" : "vertex";
    if (shader.module.stage == Stage::compute) thread = "thread";
    const PartCost& part = shader.dearest_part();
    if (shader.cycles() <= budget) {
        problems.push_back(
            {.message = fmt::format("{:.1f} cycles a {} on its longest path, mostly {}; the budget is {:.1f}",
                                    longest.value, thread, name_of(part.longest.cycles.busiest()), budget.value),
             .value = longest.value,
             .limit = budget.value,
             .aspect = "longest path",
             .fix = "Shorten that path. If uniforms keep the game off it, give their values under `assume` in "
                    "drawcost.toml."});
        return;
    }
    const bool guessed = std::ranges::any_of(part.open_loops, &OpenLoop::assumed);
    problems.push_back(
        {fmt::format("{:.1f} cycles a {}, mostly {}{}; the budget is {:.1f}", shader.cycles().value, thread,
                     name_of(part.expected.cycles.busiest()), guessed ? ", with assumed loop trips" : "", budget.value),
         shader.cycles().value, budget.value});
}

void check_frame(const FrameFacts& facts, const Target& /*target*/, Problems& problems) {
    std::map<std::string, Cycles> by_shader;
    for (const PassCost& pass : facts.frame.passes)
        for (const DrawCost& draw : pass.draws)
            if (!draw.fragment_shader.empty() && !draw.fragment_shader.starts_with("builtin:") &&
                !draw.fragment_shader.starts_with("engine:"))
                by_shader[draw.fragment_shader] += draw.cost.counters.fragment_queue;
    const Cycles budget = facts.frame.verdict.budget_clocks;
    for (const auto& [file, clocks] : by_shader) {
        if (clocks <= budget) continue;
        problems.push_back({.message = fmt::format("the draws of {} take {} clocks; the whole frame has {}", file,
                                                   to_text(clocks), to_text(budget)),
                            .value = clocks.value,
                            .limit = budget.value,
                            .aspect = std::string(last_part(file))});
    }
}

}  // namespace

Cycles shader_budget(const ShaderFacts& shader, const Target& target) {
    if (shader.module.stage == Stage::compute) return {target[compute_cycles]};
    return shader.in_frame ? Cycles{std::numeric_limits<double>::infinity()} : shader.budget(target);
}

extern const Rule shader_over_budget_rule{
    .name = "shader-over-budget",
    .group = "shader",
    .severity = Severity::error,
    .summary = "A shader takes more cycles than the tier has",
    .why =
        "A frame has a fixed number of clocks. A shader that needs more for one layer of pixels, or for the tier's "
        "vertices, misses the frame rate on its own.",
    .when =
        "A fragment shader is over `pixel_cycles`, a vertex shader over `vertex_cycles`, or a compute shader over "
        "`compute_cycles`, on its expected or its longest path. A shader that one of the project's `frames` names is "
        "judged there instead: its draws must "
        "not take the whole frame's clocks.",
    .fix =
        "Find the expensive lines with `drawcost shader --lines`. If it covers little of the screen or runs once, set "
        "its budget by path.",
    .source = "Arm's GPU counter guides",
    .thresholds = {&compute_cycles},
    .shader = check_shader,
    .frame = check_frame};

}  // namespace drawcost::inline rules
