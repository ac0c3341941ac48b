#include <algorithm>

#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold uniform_instructions{"uniform_instructions", 250,
                                         "instructions on uniforms alone; a product of two matrices is 112"};

/// A varying costs about as much as two instructions, so moving less than this gains nothing.
constexpr int least_instructions_for_a_result = 3;

void check_shader(const ShaderFacts& shader, const Target& target, Problems& problems) {
    const InterpolableWork& linear = shader.cost.traits.interpolable;
    if (linear.results > 0 && linear.instructions >= least_instructions_for_a_result * linear.results) {
        const double share = linear.instructions / std::max(shader.dearest_part().total.arithmetic_instructions, 1.0);
        const Cycles saving = shader.saving(Unit::arithmetic, 1 - std::min(share, 1.0));
        if (shader.dearest_part().open_loops.empty() && shader.notable(saving, target)) {
            problems.push_back(
                {.message = fmt::format("{} instructions are linear in the varyings; the vertex shader could pass "
                                        "their {} results, and save {:.1f} of {:.1f} cycles a pixel",
                                        linear.instructions, linear.results, saving.value, shader.cycles().value),
                 .value = static_cast<double>(linear.instructions),
                 .where = linear.where,
                 .aspect = "linear",
                 .fix = "Do this transform in the vertex shader."});
        }
    }
    for (const PartCost& part : shader.cost.parts) {
        const double hoisted = part.hoisted_instructions;
        if (hoisted <= target[uniform_instructions]) continue;
        problems.push_back({fmt::format("{} instructions depend on uniforms alone; the limit is {}", hoisted,
                                        target[uniform_instructions]),
                            hoisted, target[uniform_instructions]});
    }
}

}  // namespace

extern const Rule uniform_work_rule{
    .name = "uniform-work",
    .group = "shader",
    .summary = "A shader computes what the CPU or the vertex shader could",
    .why =
        "The driver runs arithmetic on uniforms as a small job before each draw, and repeats it in every thread once "
        "its storage is full. A linear function of varyings, such as a matrix transform, gives the same picture when "
        "it is done for each vertex.",
    .when =
        "More than `uniform_instructions` of the shader's instructions depend on uniforms alone; or a fragment shader "
        "spends a notable time on linear functions of its varyings.",
    .fix = "Compute it once on the CPU, such as the product or inverse of two matrices, and pass the result.",
    .source =
        "Imagination's PowerVR golden rules; Meta's Quest guidance; Arm's offline compiler. The threshold is our own",
    .thresholds = {&uniform_instructions},
    .side_effects = {{{Measure::cycles, any_factor, "linear", true}}},
    .shader = check_shader};

}  // namespace drawcost::inline rules
