#include "estimator/asset/shader/shader_notes.h"
#include "rules/facts/model_facts.h"
#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

void check_shader(const ShaderFacts& shader, const Target& /*target*/, Problems& problems) {
    for (const Assumption& note : shader.module.assumptions)
        if (note.kind == letter_case_note)
            problems.push_back({.message = note.message, .value = 1, .where = note.where, .aspect = note.message});
}

void check_model(const ModelFacts& model, const Target& /*target*/, Problems& problems) {
    for (const BadLink& link : model.miscased_links)
        problems.push_back({.message = link.message, .value = 1, .aspect = link.reference});
}

}  // namespace

extern const Rule wrong_letter_case_rule{
    .name = "wrong-letter-case",
    .group = "shader",
    .summary = "A file is named in another letter case than it has",
    .why =
        "Windows and macOS find such a file, and Linux, Android and web servers do not. The asset then works on its "
        "author's machine and fails in a build.",
    .when = "An include, or a model's texture, buffer or material library, is found only when letter case is ignored.",
    .fix = "Spell the name as the file does, or rename the file with `git mv`.",
    .source = "Clang's -Wnonportable-include-path",
    .shader = check_shader,
    .model = check_model};

}  // namespace drawcost::inline rules
