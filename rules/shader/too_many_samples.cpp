#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold texture_samples{"texture_samples", 4, "samples a fragment"};

/// Dropping samples changes the picture, so it must win more than other advice.
constexpr double least_saving = 0.35;

void check_shader(const ShaderFacts& shader, const Target& target, Problems& problems) {
    const double samples = shader.dearest_part().expected.texture_samples;
    const double limit = target[texture_samples];
    if (!shader.is_fragment() || samples <= limit) return;
    for (const OpenLoop& loop : shader.dearest_part().open_loops)
        if (loop.assumed && loop.samples_per_trip > 0) return;
    const Cycles saving = shader.saving(Unit::texture, limit / samples);
    if (!shader.notable(saving / 2, target) || saving < shader.cycles() * least_saving) return;
    problems.push_back(
        {fmt::format("{:.0f} texture samples a pixel; the limit is {}, which would save {:.1f} of {:.1f} cycles",
                     samples, limit, saving.value, shader.cycles().value),
         samples, limit});
}

}  // namespace

extern const Rule too_many_samples_rule{
    .name = "too-many-samples",
    .group = "shader",
    .summary = "A fragment shader is held up by its texture samples",
    .why =
        "Each sample takes time in the texture unit, and may miss the cache. Trilinear and anisotropic filtering "
        "multiply that.",
    .when =
        "It takes more than `texture_samples`, without a loop of assumed trips, and coming down to that would save "
        "twice a notable time, and 35% of its own.",
    .fix =
        "Pack channels into fewer textures, let bilinear filtering merge neighbouring taps, or split a blur into two "
        "passes.",
    .source = "Meta's Quest guidance",
    .thresholds = {&texture_samples},
    .shader = check_shader};

}  // namespace drawcost::inline rules
