#include <algorithm>

#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

void check_shader(const ShaderFacts& shader, const Target& target, Problems& problems) {
    if (!shader.is_fragment()) return;
    const ShaderTraits& traits = shader.cost.traits;
    Bytes all;
    Bytes wide;
    int count = 0;
    const InterfaceUse* widest = nullptr;
    for (const InterfaceUse& input : traits.inputs) {
        all += input.bytes;
        const bool is_coordinate = input.location >= 0 && std::ranges::count(traits.textures, input.location,
                                                                             &TextureRead::varying_location) > 0;
        if (input.is_16_bit || is_coordinate) continue;
        wide += input.bytes;
        count += input.components;
        if (!widest || input.bytes > widest->bytes) widest = &input;
    }
    if (count == 0) return;
    const Cycles saving = shader.saving(Unit::varying, 1 - wide / all / 2);
    if (!shader.notable(saving, target)) return;
    problems.push_back({fmt::format("{} 32-bit varying components, such as '{}', set the pace; 16 bits would save "
                                    "{:.1f} of {:.1f} cycles a pixel",
                                    count, widest->name, saving.value, shader.cycles().value),
                        static_cast<double>(count), 0});
}

}  // namespace

extern const Rule wide_varyings_rule{
    .name = "wide-varyings",
    .group = "shader",
    .summary = "32-bit varyings set the pace of a fragment shader",
    .why = "A 32-bit varying takes twice as long to interpolate as a 16-bit one, and twice the memory traffic.",
    .when =
        "Interpolation is the busiest unit, and 16 bits for the inputs that are not texture coordinates would save a "
        "notable time.",
    .fix = "Declare colours, normals and tangents mediump in both stages.",
    .source = "Arm's GPU counter guides",
    .shader = check_shader};

}  // namespace drawcost::inline rules
