#include "rules/facts/frame_facts.h"

namespace drawcost::inline rules {
namespace {

void check_frame(const FrameFacts& facts, const Target& target, Problems& problems) {
    for (const PassCost& pass : facts.frame.passes) {
        for (const AttachmentCost& image : pass.attachments) {
            const std::string aspect = pass.name + "/" + image.name;
            if (image.needless_load && facts.notable(image.loaded, target)) {
                problems.push_back({fmt::format("pass {} loads {} of '{}' that it does not need", pass.label(),
                                                to_text(image.loaded), image.name),
                                    image.loaded.real(), 0, pass.where, aspect + " load"});
            }
            if (image.needless_store && facts.notable(image.stored, target)) {
                problems.push_back({.message = fmt::format("pass {} stores {} of '{}' that nothing reads", pass.label(),
                                                           to_text(image.stored), image.name),
                                    .value = image.stored.real(),
                                    .where = pass.where,
                                    .aspect = aspect + " store",
                                    .fix = "Set the store operation to discard, and make the image transient. In "
                                           "OpenGL ES, call glInvalidateFramebuffer after the last draw."});
            }
        }
    }
}

}  // namespace

extern const Rule needless_load_store_rule{
    .name = "needless-load-store",
    .group = "pass",
    .summary = "An attachment is loaded or stored for nothing",
    .why =
        "A tiling GPU keeps a pass's attachments on the chip. Loading one that is then overwritten, or storing one "
        "that nothing reads, moves the whole image through memory.",
    .when = "The load or the store is needless, and its bytes are notable.",
    .fix =
        "Set the load operation to clear or discard. In OpenGL ES, start the pass with glClear or "
        "glInvalidateFramebuffer.",
    .engine_fixes = {{{Engine::godot, ""}, {Engine::unity, ""}}},
    .source = "Arm's PerfDoc; Imagination's PowerVR golden rules",
    .frame = check_frame};

}  // namespace drawcost::inline rules
