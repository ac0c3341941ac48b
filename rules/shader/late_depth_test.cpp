#include "rules/facts/model_facts.h"
#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

/// Most shaders that discard are cut-outs, and mean to. It is worth asking only of a dear one.
constexpr Threshold discard_share{
    "discard_share", 0.1,
    "the share of `pixel_cycles` above which a shader of unknown render state should not discard"};

void check_shader(const ShaderFacts& shader, const Target& target, Problems& problems) {
    const ShaderTraits& traits = shader.cost.traits;
    const std::optional<RenderState>& state = shader.module.render_state;
    if (traits.forces_early_tests || !shader.notable(shader.cycles(), target)) return;
    if (state && (state->blend != "Off" || !state->depth_write)) return;
    const double cycles = shader.cycles().value;
    if (traits.writes_depth) {
        problems.push_back({fmt::format("writing depth makes hidden pixels pay this shader's {:.1f} cycles", cycles), 1,
                            0, traits.depth_write_at});
    } else if (traits.discards && !traits.has_side_effects &&
               (state || shader.cycles() > shader.budget(target) * target[discard_share])) {
        problems.push_back(
            {fmt::format(
                 "discard delays the depth write of this shader of {:.1f} cycles, so pixels behind it are shaded too",
                 cycles),
             1, 0, traits.discard_at});
    }
}

void check_model(const ModelFacts& model, const Target& /*target*/, Problems& problems) {
    for (const SeeThroughMaterial& material : model.see_through) {
        if (material.blended || !material.is_opaque()) continue;
        problems.push_back(
            {.message = fmt::format("material '{}' is alpha-tested, and its alpha is 1 everywhere", material.name),
             .value = 1,
             .aspect = material.name,
             .fix = "Make the material opaque."});
    }
}

}  // namespace

extern const Rule late_depth_test_rule{
    .name = "late-depth-test",
    .group = "shader",
    .summary = "Discard or a depth write defeats early depth testing",
    .why =
        "The GPU must run such a shader before it knows what the pixel hides, or whether it is hidden. Work that it "
        "would have skipped is done.",
    .when =
        "A shader of notable cost writes depth; or it discards, and either its own render state is opaque or it is "
        "over `discard_share`; or a model alpha-tests a material whose alpha is 1 everywhere.",
    .fix =
        "Compile the discard or the depth write only into the variant that needs it, and draw that after the opaque "
        "objects.",
    .source = "Arm's GPU counter guides; Imagination's PowerVR golden rules; Meta's Quest guidance",
    .thresholds = {&discard_share},
    .shader = check_shader,
    .model = check_model};

}  // namespace drawcost::inline rules
