#include "rules/facts/model_facts.h"

namespace drawcost::inline rules {
namespace {

void check_model(const ModelFacts& model, const Target& /*target*/, Problems& problems) {
    for (const BadLink& link : model.missing_links)
        problems.push_back({.message = link.message, .value = 1, .aspect = link.reference});
}

}  // namespace

extern const Rule missing_texture_rule{
    .name = "missing-texture",
    .group = "material",
    .summary = "A model names a texture or a material library that is not in the project",
    .why = "The engine draws the material without that texture, and its cost is not counted.",
    .when =
        "The file is neither at its path nor, for a source format, in a folder where engines look for its name. It "
        "does not fire for a material that Unity's .meta or Godot's .import replaces with one of the project's.",
    .fix = "Put the file beside the model, export the model with the right path, or remap the material in the engine.",
    .source = "Our own",
    .side_effects = {{{Measure::texture_bytes, any_factor}, {Measure::draws, any_factor}}},
    .model = check_model};

}  // namespace drawcost::inline rules
