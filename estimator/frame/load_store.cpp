#include "estimator/frame/load_store.h"

#include <algorithm>

namespace drawcost {
namespace {

std::size_t index_of(const Frame& frame, const Pass& pass) {
    return static_cast<std::size_t>(&pass - frame.passes.data());
}

bool reads(const Pass& pass, std::size_t attachment) { return std::ranges::count(pass.reads, attachment) > 0; }

bool overwrites(const Pass& pass, const Attachment& attachment) {
    if (pass.kind == PassKind::shadow || pass.kind == PassKind::compute || pass.kind == PassKind::resolve) return true;
    if (attachment.is_depth() || pass.draws.empty()) return false;
    const Draw& first = pass.draws.front();
    const bool blends = first.look.blend.value_or(pass.kind == PassKind::transparent || pass.kind == PassKind::ui);
    return first.kind == DrawKind::fullscreen && first.numbers.coverage >= 1 && !blends &&
           first.look.depth_test.value_or(DepthTest::always) == DepthTest::always;
}

}  // namespace

const PassTarget* find_target(const Pass& pass, std::size_t attachment) {
    const auto found = std::ranges::find(pass.targets, attachment, &PassTarget::attachment);
    return found == pass.targets.end() ? nullptr : &*found;
}

const PassTarget* depth_target(const Frame& frame, const Pass& pass) {
    for (const PassTarget& target : pass.targets)
        if (frame.attachments[target.attachment].is_depth()) return &target;
    return nullptr;
}

bool is_shadow_map(const Frame& frame, std::size_t attachment) {
    return std::ranges::any_of(
        frame.passes, [&](const Pass& pass) { return pass.kind == PassKind::shadow && find_target(pass, attachment); });
}

bool needs_load(const Frame& frame, const Pass& pass, const PassTarget& target) {
    const Attachment& attachment = frame.attachments[target.attachment];
    const bool written =
        std::ranges::any_of(std::span(frame.passes).first(index_of(frame, pass)),
                            [&](const Pass& earlier) { return find_target(earlier, target.attachment); });
    const bool carried_over = attachment.kept && attachment.name != screen_attachment && target.load == LoadOp::load;
    return (written || carried_over) && !overwrites(pass, attachment);
}

LoadOp load_of(const Frame& frame, const Pass& pass, const PassTarget& target) {
    return target.load.value_or(needs_load(frame, pass, target) ? LoadOp::load : LoadOp::clear);
}

StoreOp needed_store(const Frame& frame, const Pass& pass, std::size_t attachment, std::size_t tile_sharers) {
    const std::size_t index = index_of(frame, pass);
    const StoreOp one_sample = frame.attachments[attachment].samples > 1 ? StoreOp::resolve : StoreOp::store;
    StoreOp needed = StoreOp::discard;
    // The search runs on into the next frame, which may read what this one leaves.
    for (std::size_t ahead = 1; ahead <= frame.passes.size(); ++ahead) {
        const bool next_frame = index + ahead >= frame.passes.size();
        if (next_frame && frame.attachments[attachment].kept) needed = one_sample;
        const Pass& later = frame.passes[(index + ahead) % frame.passes.size()];
        if (ahead > tile_sharers && reads(later, attachment)) {
            if (later.kind == PassKind::resolve) return StoreOp::store;
            needed = one_sample;
        }
        if (const PassTarget* target = find_target(later, attachment)) {
            const bool loaded =
                load_of(frame, later, *target) == LoadOp::load && (!next_frame || needs_load(frame, later, *target));
            return loaded ? StoreOp::store : needed;
        }
    }
    return needed;
}

}  // namespace drawcost
