// Passes and their attachments.

#include <fmt/core.h>

#include <algorithm>

#include "estimator/advice/fix.h"
#include "estimator/frame/compose/load_store.h"
#include "estimator/frame/draw_list/needed_store.h"

namespace drawcost::advice {
namespace {

void propose_loads_and_stores(const Survey& survey, std::size_t index, Fixes& fixes) {
    const Pass& pass = survey.frame.passes[index];
    for (std::size_t slot = 0; slot < pass.targets.size(); ++slot) {
        const PassTarget& target = pass.targets[slot];
        const AttachmentCost& cost = survey.cost.passes[index].attachments.at(slot);
        if (cost.needless_load)
            fixes.push_back(
                {{"load-op", pass.name,
                  fmt::format("Clear '{}' in pass '{}' in place of loading it", cost.name, pass.name), "", pass.where},
                 Harm::none,
                 [index, slot](Frame& frame) { frame.passes[index].targets[slot].load = LoadOp::clear; },
                 cost.loaded.real()});
        const bool resolves = target.store == StoreOp::store &&
                              needed_store(survey.commands, index, target.attachment) == StoreOp::resolve;
        if (target.store && (cost.needless_store || resolves))
            fixes.push_back({{"store-op", pass.name,
                              fmt::format("{} '{}' after pass '{}' in place of storing it",
                                          cost.needless_store ? "Discard" : "Resolve", cost.name, pass.name),
                              "", pass.where},
                             Harm::none,
                             [index, slot](Frame& frame) { frame.passes[index].targets[slot].store.reset(); },
                             cost.stored.real()});
    }
}

void propose_merge(const Survey& survey, std::size_t index, Fixes& fixes) {
    const Pass& pass = survey.frame.passes[index];
    const Pass& before = survey.frame.passes[index - 1];
    const PassCost& a = survey.cost.passes[index - 1];
    const PassCost& b = survey.cost.passes[index];
    const auto stands_alone = [](const Pass& other) {
        return other.kind == PassKind::compute || other.kind == PassKind::shadow || other.kind == PassKind::resolve;
    };
    if (pass.merge || stands_alone(pass) || stands_alone(before) || a.size != b.size || a.samples != b.samples) return;

    // A subpass sees only its own pixel of what the passes that it joins have drawn.
    std::size_t first = index - 1;
    while (first > 0 && survey.frame.passes[first].merge) --first;
    const auto on_tile = [&](std::size_t attachment) {
        return std::ranges::any_of(std::span(survey.frame.passes).subspan(first, index - first),
                                   [&](const Pass& joined) { return find_target(joined, attachment) != nullptr; });
    };
    bool samples = false;
    for (const DrawCall& call : survey.commands.passes[index].draws) {
        for (const ImageBinding& texture : survey.commands.states[call.state].bindings) {
            if (!on_tile(texture.image)) continue;
            if (texture.samples > 1 || texture.dependent || texture.mapping != Mapping::screen) return;
            samples = samples || !texture.input_attachment;
        }
    }
    fixes.push_back({{"merge-passes", pass.name, fmt::format("Make '{}' a subpass of '{}'", pass.name, before.name),
                      samples ? "its shader must read its own pixel alone, as a subpass input" : "", pass.where},
                     Harm::none,
                     [index](Frame& frame) { frame.passes[index].merge = true; }});
}

void propose_formats(const Frame& frame, Fixes& fixes) {
    for (std::size_t index = 0; index < frame.attachments.size(); ++index) {
        const Attachment& attachment = frame.attachments[index];
        if (attachment.format.name != "rgba16f" && attachment.format.name != "rgba32f") continue;
        fixes.push_back({{"attachment-format", attachment.name,
                          fmt::format("Make '{}' rg11b10f in place of {}", attachment.name, attachment.format.name),
                          "it then holds no alpha and no negative values", attachment.where},
                         Harm::visible,
                         [index](Frame& fixed) { fixed.attachments[index].format = texture_format("rg11b10f"); }});
    }
}

void propose_fewer_samples(const Survey& survey, Fixes& fixes) {
    int samples = 1;
    for (const PassCost& pass : survey.cost.passes) samples = std::max(samples, pass.samples);
    for (int fewer = samples / 2; fewer >= 1; fewer /= 2) {
        const auto apply = [fewer](Frame& frame) {
            for (Attachment& attachment : frame.attachments) attachment.samples = std::min(attachment.samples, fewer);
        };
        const std::string action = fewer > 1 ? fmt::format("Lower MSAA from {}x to {}x", samples, fewer)
                                             : fmt::format("Turn {}x MSAA off", samples);
        fixes.push_back({.words = {"msaa", fmt::format("{}x", fewer), action, "edges get rougher", {survey.frame.file}},
                         .harm = fewer > 1 ? Harm::visible : Harm::plain,
                         .apply = apply,
                         .setting = "samples"});
    }
}

void propose_render_scales(const Survey& survey, Fixes& fixes) {
    for (const auto& [percent, harm] :
         {std::pair(85, Harm::plain), std::pair(70, Harm::strong), std::pair(50, Harm::severe)}) {
        const Resolution size = Attachment{.scale = percent / 100.0}.size_at(survey.cost.resolution);
        fixes.push_back({.words = {"render-scale",
                                   to_text(size),
                                   fmt::format("Render at {}%, which is {}", percent, to_text(size)),
                                   "the whole picture softens, and the display must scale it up",
                                   {survey.frame.file}},
                         .harm = harm,
                         .setting = "resolution",
                         .resolution = size});
    }
}

}  // namespace

void propose_pass_fixes(const Survey& survey, Fixes& fixes) {
    for (std::size_t index = 0; index < survey.frame.passes.size(); ++index) {
        propose_loads_and_stores(survey, index, fixes);
        if (index > 0) propose_merge(survey, index, fixes);
    }
    propose_formats(survey.frame, fixes);
    propose_fewer_samples(survey, fixes);
    propose_render_scales(survey, fixes);
}

}  // namespace drawcost::advice
