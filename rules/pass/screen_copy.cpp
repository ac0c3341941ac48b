#include "rules/facts/frame_facts.h"

namespace drawcost::inline rules {
namespace {

/// The render target that a pass only moves, pixel for pixel, or else null.
const SampledTexture* copied_target(const PassCost& pass) {
    // The last of the draws stands for the pass's attachments.
    if (pass.draws.size() != 2 || pass.merged || pass.kind == PassKind::compute) return nullptr;
    const DrawCost& draw = pass.draws.front();
    const auto is_read = [](const SampledTexture& texture) { return texture.read.value > 0; };
    if (std::ranges::count_if(draw.textures, is_read) != 1) return nullptr;
    const SampledTexture& source = *std::ranges::find_if(draw.textures, is_read);
    const Resolution size{static_cast<int>(source.layout.width), static_cast<int>(source.layout.height)};
    if (!source.is_render_target || size != pass.size || pass.cost.overdraw < 0.9) return nullptr;
    if (pass.kind == PassKind::resolve) return &source;
    // A shader that changes the range of its colours, or takes several samples, does more than copy.
    const bool keeps_range =
        pass.attachments.size() == 1 && pass.attachments.front().format.hdr == source.layout.format.hdr;
    const Counters& counters = draw.cost.counters;
    const bool takes_one_sample = counters.samples.total() < 1.5 * real(counters.shaded.fragments);
    const bool computes = counters.shader_cycles[Unit::arithmetic] > counters.shader_cycles[Unit::texture] * 2;
    return keeps_range && takes_one_sample && !computes && !draw.blended ? &source : nullptr;
}

void check_frame(const FrameFacts& facts, const Target& target, Problems& problems) {
    for (const PassCost& pass : facts.frame.passes) {
        const SampledTexture* source = copied_target(pass);
        const Bytes bytes = pass.cost.counters.bytes();
        // A small target, such as a probe's, is not the screen.
        if (source == nullptr || 4 * pass.size.pixels() < facts.frame.resolution.pixels()) continue;
        if (!facts.notable(bytes, target) && !facts.notable(pass.cost.clocks, target)) continue;
        const bool resolves = source->samples > pass.samples;
        problems.push_back({.message = fmt::format("pass {} only {} '{}', for {} clocks and {} of traffic",
                                                   pass.label(), resolves ? "resolves" : "copies", source->name,
                                                   to_text(pass.cost.clocks), to_text(bytes)),
                            .value = bytes.real(),
                            .where = pass.where,
                            .aspect = pass.name,
                            .fix = resolves
                                       ? "Resolve as the pass that draws it ends, with a resolve attachment or with "
                                         "EXT_multisampled_render_to_texture, so that the samples never leave the chip."
                                       : ""});
    }
}

}  // namespace

extern const Rule screen_copy_rule{
    .name = "screen-copy",
    .group = "pass",
    .summary = "A pass only copies the screen",
    .why =
        "A copy sends the whole picture to memory, reads it back and writes it again. It also ends the pass before "
        "it, whose attachments must then be stored and loaded.",
    .when =
        "A blit, a resolve, or a draw that takes one sample and computes next to nothing, moves a render target of at "
        "least a quarter of the screen at its own size, and takes a notable time or traffic.",
    .fix =
        "Draw straight into the final target. For a shader that reads the screen, use a subpass input or framebuffer "
        "fetch, or leave that effect out on phones.",
    .engine_fixes = {{{Engine::godot, ""},
                      {Engine::unity,
                       "Turn off Opaque Texture and Depth Texture in the URP asset, and set the renderer's "
                       "Intermediate Texture to Auto."}}},
    .source = "The Khronos Vulkan samples",
    .frame = check_frame};

}  // namespace drawcost::inline rules
