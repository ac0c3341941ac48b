#include "models/catalog/gpu.h"
#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold highp_share{"highp_share", 0.5, "the share of arithmetic that may be 32-bit"};

/// The share of a multiply-add's time that mediump saves.
double gain_from_16_bits(const ShaderCore& core) {
    const CompilerTraits& compiler = core.instructions.compiler;
    if (!compiler.has_16_bit || !compiler.mediump_is_16_bit) return 0;
    const auto cycles = [&](bool is_16_bit) {
        double most = 0;
        for (const Work& limit : core.arithmetic_limits)
            most = std::max(most, core.instructions.cost(InstructionClass::multiply_add, is_16_bit, false).dot(limit));
        return most / (is_16_bit ? compiler.lanes_16_bit : compiler.lanes_32_bit);
    };
    return 1 - cycles(true) / cycles(false);
}

void check_shader(const ShaderFacts& shader, const Target& target, Problems& problems) {
    const double wide = 1 - shader.dearest_part().share_16_bit;
    const Cycles saving = shader.saving(Unit::arithmetic, 1 - wide * gain_from_16_bits(target.device.gpu->core));
    if (!shader.is_fragment() || wide <= target[highp_share] || !shader.notable(saving, target)) return;
    problems.push_back(
        {fmt::format("{} of the arithmetic is 32-bit; the limit is {}. 16 bits would save up to {:.1f} of {:.1f} "
                     "cycles a pixel",
                     percent_text(wide), percent_text(target[highp_share]), saving.value, shader.cycles().value),
         wide, target[highp_share]});
}

}  // namespace

extern const Rule needless_highp_rule{
    .name = "needless-highp",
    .group = "shader",
    .summary = "A fragment shader computes in 32 bits where 16 may do",
    .why =
        "Phones run 16-bit arithmetic at up to twice the rate, in half the registers. Colours, normals and most "
        "lighting need no more.",
    .when = "More than `highp_share` of the arithmetic is 32-bit, and 16 bits would save a notable time on this GPU.",
    .fix =
        "Make colours, normals and lighting mediump (`half` or `min16float` in HLSL), keep highp for positions and "
        "coordinates, and check the look.",
    .source = "Arm's GPU counter guides; Meta's Quest guidance. The threshold is our own",
    .thresholds = {&highp_share},
    .shader = check_shader};

}  // namespace drawcost::inline rules
