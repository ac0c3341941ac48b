#pragma once

// A change that may make a frame cheaper, and the functions that propose them. None of them knows what it saves.

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "estimator/advice/advice.h"
#include "estimator/advice/list_edits.h"
#include "estimator/frame/compose/plan.h"
#include "estimator/frame/draw_list/draw_list.h"

namespace drawcost::advice {

/// How much a fix changes the picture. A short list takes the mildest first.
enum class Harm : std::uint8_t { none, slight, visible, plain, strong, severe };

struct Fix {
    PricedFix words;
    Harm harm = Harm::none;
    /// Works on the frame that it was proposed for, with any of the fixes proposed before it already applied.
    std::function<void(Frame&)> apply;
    double weight = 0;                     ///< Among those of its kind, the heaviest are priced one by one.
    std::string setting;                   ///< Fixes that name the same one exclude each other.
    std::optional<Resolution> resolution;  ///< To render at, for a fix that leaves the content as it is.
    ListEdit edit;                         ///< As `apply`, for a capture.
    std::optional<Bytes> freed;            ///< Set for a fix that saves this memory and nothing else.
    std::string identity;                  ///< The same for the same change to one frame, on any device.
};

using Fixes = std::vector<Fix>;

/// What is known of the frame as it is, on one device.
struct Survey {
    const CommandBuffer& commands;
    const FrameCost& cost;
    std::span<const FrameCost> views;  ///< Each view, estimated alone.
    TextureFormat color_format;        ///< That the tier ships colour textures in.

    /// This and what follows are unset for a capture. `commands` were recorded from the plan.
    const Frame* frame = nullptr;
    const FramePlan* plan = nullptr;
    std::span<const FrameVariant> variants;
    std::function<bool(const Image&)> is_opaque;  ///< Whether its alpha is known to be 1 everywhere.
};

void propose_shader_fixes(const Survey& survey, Fixes& fixes);
void propose_texture_fixes(const Survey& survey, Fixes& fixes);
void propose_geometry_fixes(const Survey& survey, Fixes& fixes);
void propose_state_fixes(const Survey& survey, Fixes& fixes);
void propose_pass_fixes(const Survey& survey, Fixes& fixes);

/// Those of its draws, then those of its material rules. The frame may be const.
template <class AnyFrame>
[[nodiscard]] auto all_draw_settings(AnyFrame& frame) {
    std::vector<decltype(&frame.materials.front().settings)> all;
    for (auto& pass : frame.passes)
        for (auto& draw : pass.draws) all.push_back(&draw.settings);
    for (auto& rule : frame.materials) all.push_back(&rule.settings);
    return all;
}

/// Calls `visit(name, layout)` for the scenes' images and the shaders' own textures. A name may come many times.
template <class AnyFrame, class Visit>
void for_each_texture(AnyFrame& frame, const Visit& visit) {
    for (auto& scene : frame.scenes)
        for (std::size_t i = 0; i < scene.shipped.size(); ++i) visit(scene.scene.images[i].name, scene.shipped[i]);
    for (auto* settings : all_draw_settings(frame))
        for (auto& [sampler, binding] : settings->textures)
            if (!binding.role && !binding.attachment) visit(binding.name, binding.layout);
}

/// Calls `visit(const DrawCost&)` for each draw of each pass.
template <class Visit>
void for_each_draw(const FrameCost& cost, const Visit& visit) {
    for (const PassCost& pass : cost.passes)
        for (const DrawCost& draw : pass.draws) visit(draw);
}

/// What follows the last slash.
[[nodiscard]] inline std::string short_name(const std::string& path) { return std::string(last_part(path)); }

}  // namespace drawcost::advice
