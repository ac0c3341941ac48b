#include <fmt/core.h>

#include <algorithm>

#include "estimator/advice/fix.h"
#include "estimator/asset/image/texture_settings.h"

namespace drawcost::advice {
namespace {

/// How the views sample one texture.
struct Use {
    double read = 0;
    std::optional<int> finest_level;
};

std::map<std::string, Use> uses_of(const Survey& survey) {
    std::map<std::string, Use> uses;
    const auto add = [&](const DrawCost& draw) {
        for (const SampledTexture& texture : draw.textures) {
            Use& use = uses[texture.name];
            use.read += texture.read.real();
            // A read whose coordinates were not followed may touch the top level.
            if (const int level = texture.finest_level.value_or(0); texture.finest_level || texture.read.value > 0)
                use.finest_level = std::min(use.finest_level.value_or(level), level);
        }
    };
    for (const FrameCost& view : survey.views) for_each_draw(view, add);
    return uses;
}

std::function<void(Frame&)> changing(const std::string& name, const std::function<void(TextureLayout&)>& change) {
    return [name, change](Frame& frame) {
        for_each_texture(frame, [&](const std::string& other, TextureLayout& layout) {
            if (other == name) change(layout);
        });
    };
}

void propose_compression(const Survey& survey, const std::string& name, const Use& use, Fixes& fixes) {
    const TextureFormat& usual = survey.frame.unknown_texture.format;
    const TextureFormat format = usual.compressed() ? usual : TextureSettings()[TextureUse::color].format;
    const auto compress = [format](TextureLayout& layout) {
        UseSettings settings;
        settings.set_format(format);
        layout.format = layout.format.alpha ? settings.alpha_format : settings.format;
    };
    fixes.push_back({{"compress-texture",
                      name,
                      fmt::format("Compress {} as {}", short_name(name), format.name),
                      "check it for block artefacts",
                      {name}},
                     Harm::slight,
                     changing(name, compress),
                     use.read});
}

void propose_mips(const std::string& name, const Use& use, Fixes& fixes) {
    const auto add_levels = changing(name, [](TextureLayout& layout) { layout.levels = layout.full_levels(); });
    const auto apply = [name, add_levels](Frame& frame) {
        add_levels(frame);
        for (FrameScene& scene : frame.scenes)
            for (Material& material : scene.scene.materials)
                for (TextureSlot& slot : material.textures)
                    if (scene.scene.images[slot.image].name == name && slot.sampler.mip == MipFilter::none)
                        slot.sampler.mip = MipFilter::nearest;
    };
    fixes.push_back({{"add-mips",
                      name,
                      fmt::format("Give {} mips, and sample them", short_name(name)),
                      "it is softer from afar, and shimmers less",
                      {name}},
                     Harm::slight,
                     apply,
                     use.read});
}

void propose_smaller(const std::string& name, const TextureLayout& layout, std::uint32_t unused, Fixes& fixes) {
    const auto drop = [unused](TextureLayout& smaller) {
        smaller.width = mip_side(smaller.width, unused);
        smaller.height = mip_side(smaller.height, unused);
        smaller.levels -= std::min(unused, smaller.levels - 1);
    };
    fixes.push_back({{"drop-mips",
                      name,
                      fmt::format("Ship {} at {}x{}: no view samples a larger mip", short_name(name),
                                  mip_side(layout.width, unused), mip_side(layout.height, unused)),
                      "only the frame's cameras were tried",
                      {name}},
                     Harm::none,
                     changing(name, drop),
                     layout.gpu_bytes().real()});
}

void propose_for_each_texture(const Survey& survey, Fixes& fixes) {
    std::map<std::string, bool> sampled_without_mips;
    for (std::size_t i = 0; i < survey.plan.shadings.size(); ++i) {
        for (const ImageBinding& binding : survey.commands.states[i].bindings) {
            const GpuImage& image = survey.commands.images[binding.image];
            if (binding.mapping == Mapping::mesh && !survey.plan.shadings[i].settings.mips &&
                (image.layout.levels == 1 || binding.sampler.mip == MipFilter::none))
                sampled_without_mips[image.name] = true;
        }
    }

    std::map<std::string, Use> uses = uses_of(survey);
    for_each_texture(survey.frame, [&](const std::string& name, const TextureLayout& layout) {
        const auto found = uses.extract(name);
        if (!found) return;
        const Use& use = found.mapped();
        if (!layout.format.compressed() && !layout.format.hdr && layout.depth == 1)
            propose_compression(survey, name, use, fixes);
        if (sampled_without_mips[name]) propose_mips(name, use, fixes);
        if (const int unused = use.finest_level.value_or(0); unused > 0 && layout.levels > 1)
            propose_smaller(name, layout, static_cast<std::uint32_t>(unused), fixes);
    });
}

void limit_anisotropy(Frame& frame, int most) {
    for (DrawSettings* settings : all_draw_settings(frame))
        if (settings->anisotropy) settings->anisotropy = std::min(*settings->anisotropy, most);
    for (FrameScene& scene : frame.scenes)
        for (Image& image : scene.scene.images)
            if (auto& import = image.info.import) import->anisotropy = std::min(import->anisotropy, most);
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
    const SourceLocation where{survey.frame.file};
    for (const auto& [most, harm] : {std::pair(2, Harm::slight), std::pair(1, Harm::visible)})
        if (most < anisotropy)
            fixes.push_back(
                {.words = {"anisotropy", "samplers", fmt::format("Lower anisotropy from {}x to {}x", anisotropy, most),
                           "slanted surfaces blur", where},
                 .harm = harm,
                 .apply = [limit = most](Frame& frame) { limit_anisotropy(frame, limit); },
                 .setting = "anisotropy"});
    if (trilinear)
        fixes.push_back({{"bilinear", "samplers", "Filter bilinearly in place of trilinearly",
                          "the step between mips can show", where},
                         Harm::visible,
                         use_bilinear});
    if (std::ranges::any_of(all_draw_settings(survey.frame),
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
