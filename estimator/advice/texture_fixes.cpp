#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "estimator/advice/fix.h"
#include "estimator/advice/texture_reads.h"
#include "estimator/asset/image/texture_settings.h"

namespace drawcost::advice {
namespace {

/// A captured texture with less of the frame's traffic is not worth counting the frame again for.
constexpr double least_traffic = 0.005;
/// A smaller captured texture is more likely a table than a picture.
constexpr std::uint32_t least_picture_side = 64;

using LayoutChange = std::function<void(TextureLayout&)>;

void change_texture(Frame& frame, const std::string& name, const LayoutChange& change) {
    for_each_texture(frame, [&](const std::string& other, TextureLayout& layout) {
        if (other == name) change(layout);
    });
}

void change_texture(CommandBuffer& commands, const std::string& name, const LayoutChange& change) {
    for (GpuImage& image : commands.images)
        if (!image.is_render_target && image.name == name) change(image.layout);
}

/// It takes a Frame or a CommandBuffer.
auto changing(const std::string& name, const LayoutChange& change) {
    return [name, change](auto& frame) { change_texture(frame, name, change); };
}

/// A captured texture has no file of its own.
SourceLocation place_of(const Survey& survey, const std::string& name) {
    return {survey.frame ? name : survey.cost.file};
}

bool weighs(const Survey& survey, const TextureReads& reads) {
    return reads.read >= survey.cost.cost.counters.bytes() * least_traffic;
}

void propose_compression(const Survey& survey, const std::string& name, const TextureReads& reads, Fixes& fixes) {
    const TextureFormat& usual = survey.color_format;
    const TextureFormat format = usual.compressed() ? usual : TextureSettings()[TextureUse::color].format;
    const auto compress = changing(name, [format](TextureLayout& layout) {
        UseSettings settings;
        settings.set_format(format);
        layout.format = layout.format.alpha ? settings.alpha_format : settings.format;
    });
    fixes.push_back(
        {.words = {"compress-texture", name, fmt::format("Compress {} as {}", short_name(name), format.name),
                   "check it for block artefacts", place_of(survey, name)},
         .harm = Harm::slight,
         .apply = compress,
         .weight = reads.read.real(),
         .edit = {compress, weighs(survey, reads)}});
}

void sample_mips(CommandBuffer& commands, const std::string& name) {
    for (GpuImage& image : commands.images)
        if (!image.is_render_target && image.name == name) add_mip_levels(image);
    edit_samplers(commands, [&](const GpuImage& image, texels::SamplerState& sampler) {
        if (image.name != name) return;
        if (sampler.mip == MipFilter::none) sampler.mip = MipFilter::nearest;
        sampler.max_level = texels::SamplerState{}.max_level;
    });
}

void propose_mips(const Survey& survey, const std::string& name, const TextureReads& reads, Fixes& fixes) {
    const auto apply = [name](Frame& frame) {
        change_texture(frame, name, [](TextureLayout& layout) { layout.levels = layout.full_levels(); });
        for (FrameScene& scene : frame.scenes)
            for (Material& material : scene.scene.materials)
                for (TextureSlot& slot : material.textures)
                    if (scene.scene.images[slot.image].name == name && slot.sampler.mip == MipFilter::none)
                        slot.sampler.mip = MipFilter::nearest;
    };
    fixes.push_back({.words = {"add-mips", name, fmt::format("Give {} mips, and sample them", short_name(name)),
                               "it is softer from afar, and shimmers less", place_of(survey, name)},
                     .harm = Harm::slight,
                     .apply = apply,
                     .weight = reads.read.real(),
                     .edit = {[name](CommandBuffer& commands) { sample_mips(commands, name); }, true}});
}

/// An engine's scene is saved with the player at its start, and a scene with no camera is seen from afar.
bool may_be_seen_nearer(const Frame* frame) {
    return frame != nullptr && (frame->engine != Engine::none || (frame->cameras.empty() && !frame->orbit));
}

void propose_smaller(const Survey& survey, const std::string& name, TextureReads reads, Fixes& fixes) {
    const bool is_unsure = may_be_seen_nearer(survey.frame);
    if (is_unsure) reads.finest_level = 1;
    const TextureLayout needed = reads.needed_layout();
    const auto drop = changing(name, [needed](TextureLayout& layout) {
        const TextureFormat format = layout.format;  // Another fix may have changed it.
        layout = needed;
        layout.format = format;
    });
    fixes.push_back(
        {.words = {"drop-mips", name,
                   fmt::format("Ship {} at {}x{}: no view samples a larger mip", short_name(name), needed.width,
                               needed.height),
                   survey.frame ? "only the frame's cameras were tried" : "only this frame's view was tried",
                   place_of(survey, name)},
         .harm = is_unsure ? Harm::visible : Harm::none,
         .apply = drop,
         .weight = reads.layout.gpu_bytes().real(),
         .edit = {drop},
         .freed = reads.layout.gpu_bytes() - needed.gpu_bytes()});
}

/// The textures that lie on meshes, and are sampled at their top level alone.
std::set<std::string> sampled_without_mips(const Survey& survey) {
    std::set<std::string> names;
    for (std::size_t i = 0; i < survey.commands.states.size(); ++i) {
        for (const ImageBinding& binding : survey.commands.states[i].bindings) {
            const GpuImage& image = survey.commands.images[binding.image];
            const bool may_gain = survey.plan
                                      ? binding.mapping == Mapping::mesh && !survey.plan->shadings[i].settings.mips
                                      : binding.filtered;
            if (may_gain && (image.layout.levels == 1 || binding.sampler.mip == MipFilter::none))
                names.insert(image.name);
        }
    }
    return names;
}

/// An engine makes these itself, so no setting of a file changes them.
std::set<std::string> stand_in_textures(const Frame& frame) {
    std::set<std::string> names;
    for (const DrawSettings* settings : all_draw_settings(frame))
        for (const auto& [sampler, binding] : settings->textures)
            if (binding.is_stand_in) names.insert(binding.name);
    return names;
}

void propose_for_each_texture(const Survey& survey, Fixes& fixes) {
    const std::set<std::string> stand_ins = survey.frame ? stand_in_textures(*survey.frame) : std::set<std::string>();
    const std::set<std::string> without_mips = sampled_without_mips(survey);
    std::map<std::string, TextureReads> textures = texture_reads(survey.views);
    const auto propose = [&](const std::string& name, const TextureLayout& layout) {
        const auto found = textures.extract(name);
        if (!found || stand_ins.contains(name)) return;
        const TextureReads& reads = found.mapped();
        const bool is_captured = survey.frame == nullptr;
        if (is_captured && std::min(layout.width, layout.height) < least_picture_side) return;
        if (!layout.format.compressed() && !layout.format.hdr && layout.depth == 1 &&
            (!is_captured || reads.is_filtered))
            propose_compression(survey, name, reads, fixes);
        if (without_mips.contains(name) && (!is_captured || weighs(survey, reads)))
            propose_mips(survey, name, reads, fixes);
        if (reads.unread_levels() > 0) propose_smaller(survey, name, reads, fixes);
    };
    if (survey.frame)
        for_each_texture(*survey.frame, propose);
    else
        for (const GpuImage& image : survey.commands.images) propose(image.name, image.layout);
}

void limit_anisotropy(Frame& frame, int most) {
    for (DrawSettings* settings : all_draw_settings(frame))
        if (settings->anisotropy) settings->anisotropy = std::min(*settings->anisotropy, most);
    for (FrameScene& scene : frame.scenes)
        for (Image& image : scene.scene.images)
            if (auto& import = image.info.import) import->anisotropy = std::min(import->anisotropy, most);
}

ListEdit anisotropy_edit(int most) {
    const auto limit = [most](const GpuImage& /*image*/, texels::SamplerState& sampler) {
        sampler.anisotropy = std::min(sampler.anisotropy, most);
    };
    return {[limit](CommandBuffer& commands) { edit_samplers(commands, limit); }, true};
}

ListEdit bilinear_edit() {
    const auto change = [](const GpuImage& image, texels::SamplerState& sampler) {
        if (!image.is_render_target && sampler.mip == MipFilter::linear) sampler.mip = MipFilter::nearest;
    };
    return {[change](CommandBuffer& commands) { edit_samplers(commands, change); }, true};
}

void use_bilinear(Frame& frame) {
    for (DrawSettings* settings : all_draw_settings(frame))
        if (settings->filter == FilterMode::trilinear) settings->filter = FilterMode::bilinear;
    for (FrameScene& scene : frame.scenes) {
        for (Image& image : scene.scene.images)
            if (auto& import = image.info.import) import->trilinear = false;
        for (Material& material : scene.scene.materials)
            for (TextureSlot& slot : material.textures)
                if (slot.sampler.mip == MipFilter::linear) slot.sampler.mip = MipFilter::nearest;
    }
    // A shader's own textures have no sampler but the draw's.
    for (DrawSettings* settings : all_draw_settings(frame))
        if (!settings->filter && !settings->textures.empty()) settings->filter = FilterMode::bilinear;
}

void allow_mips(Frame& frame) {
    for (DrawSettings* settings : all_draw_settings(frame))
        if (settings->mips) settings->mips = true;
}

void propose_for_samplers(const Survey& survey, Fixes& fixes) {
    int anisotropy = 1;
    bool trilinear = false;
    for_each_draw(survey.cost, [&](const DrawCost& draw) {
        for (const SampledTexture& texture : draw.textures) {
            anisotropy = std::max(anisotropy, texture.anisotropy);
            trilinear = trilinear || texture.filter == FilterMode::trilinear;
        }
    });
    const SourceLocation where{survey.cost.file};
    for (const auto& [most, harm] : {std::pair(2, Harm::slight), std::pair(1, Harm::visible)})
        if (most < anisotropy)
            fixes.push_back(
                {.words = {"anisotropy", "samplers", fmt::format("Lower anisotropy from {}x to {}x", anisotropy, most),
                           "slanted surfaces blur", where},
                 .harm = harm,
                 .apply = [limit = most](Frame& frame) { limit_anisotropy(frame, limit); },
                 .setting = "anisotropy",
                 .edit = anisotropy_edit(most)});
    if (trilinear)
        fixes.push_back({.words = {"bilinear", "samplers", "Filter bilinearly in place of trilinearly",
                                   "the step between mips can show", where},
                         .harm = Harm::visible,
                         .apply = use_bilinear,
                         .edit = bilinear_edit()});
    if (survey.frame != nullptr &&
        std::ranges::any_of(all_draw_settings(*survey.frame),
                            [](const DrawSettings* settings) { return settings->mips == false; }))
        fixes.push_back({{"add-mips", "samplers", "Use mips where the frame file says 'mips = false'",
                          "textures are softer from afar, and shimmer less", where},
                         Harm::slight,
                         allow_mips,
                         survey.cost.cost.counters.bytes().real()});
}

}  // namespace

void propose_texture_fixes(const Survey& survey, Fixes& fixes) {
    propose_for_each_texture(survey, fixes);
    propose_for_samplers(survey, fixes);
}

}  // namespace drawcost::advice
