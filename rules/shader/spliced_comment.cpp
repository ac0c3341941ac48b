#include "estimator/asset/shader/shader_notes.h"
#include "rules/facts/shader_facts.h"

namespace drawcost::inline rules {
namespace {

void check_shader(const ShaderFacts& shader, const Target& /*target*/, Problems& problems) {
    for (const Assumption& note : shader.module.assumptions)
        if (note.kind == spliced_comment_note)
            problems.push_back({.message = note.message,
                                .value = 1,
                                .where = note.where,
                                .aspect = note.message.substr(note.message.find(':') + 2)});
}

}  // namespace

extern const Rule spliced_comment_rule{
    .name = "spliced-comment",
    .group = "shader",
    .summary = "A comment swallows the next line of code",
    .why =
        "A backslash at the end of a line joins the next line to it, even in a comment. Many Shift-JIS, Big5 and GBK "
        "characters end in that byte. A compiler that knows the encoding runs the line and any other drops it, so the "
        "shader may cost far more than its figure.",
    .when = "A `//` comment ends in byte 0x5C, and the next line is neither empty nor another `//` comment.",
    .fix = "Save the file as UTF-8, or end the comment with another character.",
    .source = "glslang's warning about a line continuation at the end of a comment",
    .side_effects = {{{Measure::cycles, any_factor}}},
    .shader = check_shader};

}  // namespace drawcost::inline rules
