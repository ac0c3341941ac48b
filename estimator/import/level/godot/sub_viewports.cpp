#include "estimator/import/level/godot/sub_viewports.h"

#include <algorithm>
#include <span>
#include <string>

#include <fmt/format.h>

#include "estimator/import/level/godot/canvas_items.h"
#include "estimator/import/level/godot/canvas_passes.h"
#include "estimator/import/level/godot/world_passes.h"

namespace drawcost::godot {
namespace {

Resolution size_of(const Node& viewport) {
    const glm::ivec2 size(glm::clamp(viewport["size"].vec2({512, 512}), 1.0F, float{Resolution::max_side}));
    return {size.x, size.y};
}

/// A viewport sees the world around it too, as far as its camera's mask lets it.
void share(const World& shared, World& own) {
    const auto join = [](auto& to, const auto& more) { to.insert(to.end(), more.begin(), more.end()); };
    join(own.objects, shared.objects);
    join(own.suns, shared.suns);
    join(own.lights, shared.lights);
    if (!own.environment) own.environment = shared.environment;
    const int mask = (*own.cameras.front().node)["cull_mask"].integer(-1);
    const auto is_masked = [mask](const auto& thing) { return ((*thing.node)["layers"].integer(1) & mask) == 0; };
    std::erase_if(own.objects, is_masked);
    std::erase_if(own.suns, is_masked);
    std::erase_if(own.lights, is_masked);
}

}  // namespace

SubViewports::SubViewports(const Context& context, const World& world, std::deque<Primitive>& primitives) {
    constexpr std::size_t most = 8;
    for (const Placed& viewport : world.viewports) {
        const bool is_contained =
            viewport.node->parent != nullptr && viewport.node->parent->type == "SubViewportContainer";
        constexpr int when_visible = 2;
        if (!is_contained && (*viewport.node)["render_target_update_mode"].integer(when_visible) < when_visible)
            continue;
        if (worlds_.size() == most)
            context.builder.omit("what these viewports draw is not priced", viewport.node->path(),
                                 viewport.node->where);
        else
            draw(context, world, viewport, primitives);
        if (is_contained && !shown_.empty()) shown_.back().first = viewport.node;
    }
    std::erase_if(shown_, [](const auto& one) { return one.first == nullptr; });
}

void SubViewports::draw(const Context& outer, const World& shared, const Placed& viewport,
                        std::deque<Primitive>& primitives) {
    const Node& node = *viewport.node;
    Context context = outer;
    context.viewport = size_of(node);
    Frame& frame = context.builder.frame;
    const std::size_t first_pass = frame.passes.size();
    const std::size_t first_material = frame.materials.size();
    const std::size_t target = context.add_target("viewport", "rgba8");
    frame.attachments[target].kept = true;
    shown_.emplace_back(nullptr, target);

    World& world = worlds_.emplace_back(read_world(
        node, context.library, [&](const Value& texture) { return context.materials.texture_size(texture); }));
    for (const auto& [what, inner] : world.unpriced) context.builder.omit(what, inner->path(), inner->where);
    for (const Placed& inner : world.viewports)
        context.builder.omit("what these viewports draw is not priced", inner.node->path(), inner.node->where);
    if (!world.cameras.empty() && !node["disable_3d"].flag()) {
        if (!node["own_world_3d"].flag()) share(shared, world);
        add_world_passes(context, world, target, {});
        for (Pass& pass : std::span(frame.passes).subspan(first_pass))
            if (pass.kind == PassKind::forward || pass.kind == PassKind::transparent ||
                pass.kind == PassKind::depth_prepass)
                pass.camera = frame.cameras.front();
        frame.cameras.clear();
    }
    add_canvas_passes(context, read_canvas(node, context), target, primitives);

    const std::string prefix = fmt::format("{} {}: ", node.name, worlds_.size());
    for (Pass& pass : std::span(frame.passes).subspan(first_pass)) pass.name.insert(0, prefix);
    for (MaterialRule& rule : std::span(frame.materials).subspan(first_material))
        for (std::string& pass : rule.passes) pass.insert(0, prefix);
    for (Attachment& attachment : std::span(frame.attachments).subspan(target)) {
        attachment.name.insert(0, prefix);
        // One of the project's own size is taken to stretch with the screen.
        if (context.viewport != outer.viewport) attachment.size = attachment.size_at(context.viewport);
    }
}

void SubViewports::show(const Context& context, std::size_t target) const {
    for (const auto& [node, source] : shown_) {
        const auto area = [](Resolution size) { return 1.0 * size.width * size.height; };
        Draw& draw = context.builder.add_post(context.builder.attachment(source).name + " shown", target, {source}, {})
                         .draws.front();
        draw.settings.blend = true;
        draw.content = ScreenDraw{std::min(area(size_of(*node)) / area(context.viewport), 1.0)};
    }
}

}  // namespace drawcost::godot
