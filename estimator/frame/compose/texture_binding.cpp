#include "estimator/frame/compose/texture_binding.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/names.h"
#include "estimator/frame/compose/built_in_shaders.h"
#include "estimator/frame/compose/load_store.h"

namespace drawcost::inline frame_model {
namespace {

/// Words in the names that engines give their samplers. The first that a name holds decides.
constexpr std::array<std::pair<std::string_view, TextureRole>, 15> role_words{{
    {"normal", TextureRole::normal},
    {"bump", TextureRole::normal},
    {"emiss", TextureRole::emissive},
    {"occlusion", TextureRole::occlusion},
    {"aomap", TextureRole::occlusion},
    {"metal", TextureRole::metallic_roughness},
    {"rough", TextureRole::metallic_roughness},
    {"gloss", TextureRole::metallic_roughness},
    {"spec", TextureRole::metallic_roughness},
    {"base", TextureRole::base_color},
    {"albedo", TextureRole::base_color},
    {"diffuse", TextureRole::base_color},
    {"main", TextureRole::base_color},
    {"color", TextureRole::base_color},
    {"colour", TextureRole::base_color},
}};

bool holds(const std::string& name, std::string_view word) { return lower_case(name).find(word) != std::string::npos; }

std::optional<TextureRole> role_in(const std::string& name) {
    for (const auto& [word, role] : role_words)
        if (holds(name, word)) return role;
    return std::nullopt;
}

class Binder {
public:
    Binder(const Frame& frame, const Shading& shading, const ShaderTraits& traits, std::vector<Assumption>& assumptions)
        : frame_(frame),
          shading_(shading),
          traits_(traits),
          assumptions_(assumptions),
          by_name_(shading.settings.textures) {}

    std::vector<BoundTexture> bind_all() {
        std::vector<BoundTexture> textures;
        textures.reserve(traits_.textures.size());
        // What a name says comes before what is merely left over.
        for (const TextureRead& read : traits_.textures) match_by_name(read);
        for (const TextureRead& read : traits_.textures) match_what_is_left(read);
        for (const TextureRead& read : traits_.textures) textures.push_back(bound(read));

        const PassKind kind = shading_.pass->kind;
        if (kind == PassKind::resolve || kind == PassKind::compute || traits_.reads_color_buffer)
            for (const std::size_t attachment : shading_.pass->reads)
                if (!is_taken(attachment) && !is_shadow_map(frame_, attachment))
                    textures.push_back(input_attachment(attachment));
        return textures;
    }

private:
    [[nodiscard]] bool covers_pass() const {
        return shading_.draw->kind() == DrawKind::fullscreen || shading_.draw->kind() == DrawKind::dispatch;
    }

    [[nodiscard]] bool is_taken(std::size_t attachment) const {
        return std::ranges::any_of(by_name_, [&](const auto& entry) { return entry.second.attachment == attachment; });
    }

    template <class Wanted>
    bool take_attachment(const TextureRead& read, const Wanted& wanted) {
        for (const std::size_t attachment : shading_.pass->reads)
            if (!is_taken(attachment) && wanted(frame_.attachments[attachment]))
                return by_name_.emplace(read.name, TextureBinding{.attachment = attachment}).second;
        return false;
    }

    void match_by_name(const TextureRead& read) {
        if (by_name_.contains(read.name)) return;
        if (take_attachment(read, [&](const Attachment& a) { return holds(read.name, lower_case(a.name)); })) return;
        if (read.depth_compare || holds(read.name, "shadow") || holds(read.name, "depth")) {
            take_attachment(read, [](const Attachment& attachment) { return attachment.is_depth(); });
        } else if (shading_.material && read.source != CoordinateSource::screen) {
            if (const auto role = role_in(read.name)) by_name_[read.name].role = role;
        }
    }

    void match_what_is_left(const TextureRead& read) {
        if (by_name_.contains(read.name)) return;
        if ((covers_pass() || read.source == CoordinateSource::screen) &&
            take_attachment(read, [](const Attachment&) { return true; }))
            return;
        if (shading_.material && read.source == CoordinateSource::varying && !read.depth_compare) {
            for (const TextureSlot& slot : shading_.material->textures) {
                if (std::ranges::any_of(by_name_, [&](const auto& entry) { return entry.second.role == slot.role; }))
                    continue;
                by_name_[read.name].role = slot.role;
                assume("sampler-binding", read,
                       "reads the first of the material's textures that no other sampler does; bind it in 'textures'");
                return;
            }
        }
        by_name_[read.name] = {.name = fmt::format("{} of {}", read.name, shader_name()),
                               .layout = frame_.unknown_texture};
        note_once(assumptions_,
                  {"unknown-texture",
                   fmt::format("sampler '{}' reads a 1024x1024 image, as the tier ships it; bind it in 'textures'",
                               read.name),
                   shading_.draw->where});
    }

    [[nodiscard]] const std::string& shader_name() const {
        return shading_.shader(shading_.has(Stage::compute) ? Stage::compute : Stage::fragment).module->file;
    }

    [[nodiscard]] BoundTexture attachment_texture(std::size_t index) const {
        const Attachment& attachment = frame_.attachments[index];
        return {{.sampler = {.mip = MipFilter::none}, .mapping = Mapping::screen},
                attachment.name,
                index,
                {attachment.format}};
    }

    [[nodiscard]] BoundTexture input_attachment(std::size_t index) const {
        BoundTexture texture = attachment_texture(index);
        texture.filtered = false;
        texture.input_attachment = true;
        return texture;
    }

    [[nodiscard]] BoundTexture material_texture(TextureRole role) const {
        if (!shading_.material) return {{}, "a material's texture", {}, frame_.unknown_texture};
        const TextureSlot* slot = shading_.material->find(role);
        // An engine binds one texel in place of a texture that the material lacks.
        if (!slot) return {{.mapping = Mapping::none}, "one texel", {}, {texture_format("rgba8"), 1, 1}};
        const Image& image = shading_.scene->scene.images[slot->image];
        BoundTexture texture{{.sampler = slot->sampler, .uv_set = slot->uv_set, .transform = slot->transform},
                             image.name,
                             {},
                             shading_.scene->shipped[slot->image]};
        if (const std::optional<ImportSettings>& import = image.info.import) {
            texture.sampler.mip = import->trilinear ? MipFilter::linear : MipFilter::nearest;
            texture.anisotropy = import->anisotropy;
        }
        return texture;
    }

    void apply_settings(BoundTexture& texture) const {
        const DrawSettings& settings = shading_.settings;
        texture.anisotropy = settings.anisotropy.value_or(texture.anisotropy);
        if (settings.filter) {
            texture.sampler.minify = texture.sampler.magnify =
                settings.filter == FilterMode::nearest ? Filter::nearest : Filter::linear;
            texture.sampler.mip = settings.filter == FilterMode::trilinear ? MipFilter::linear : MipFilter::nearest;
        }
        if (settings.mips) {
            texture.layout.levels = *settings.mips ? texture.layout.full_levels() : 1;
            if (texture.sampler.mip == MipFilter::none) texture.sampler.mip = MipFilter::nearest;
        }
        if (texture.filter(texture.layout) == FilterMode::nearest) texture.anisotropy = 1;
    }

    [[nodiscard]] Mapping mapping_of(const TextureRead& read, const BoundTexture& texture) const {
        if (read.source == CoordinateSource::uniform || texture.mapping == Mapping::none) return Mapping::none;
        if (texture.attachment) {
            const bool over_screen = read.source == CoordinateSource::screen || (covers_pass() && !read.depth_compare);
            return over_screen ? Mapping::screen : Mapping::guessed;
        }
        if (!shading_.material || read.source != CoordinateSource::varying || texture.layout.faces > 1 ||
            texture.layout.depth > 1)
            return Mapping::guessed;
        return shading_.mesh.has_uv_set(texture.uv_set) ? Mapping::mesh : Mapping::none;
    }

    [[nodiscard]] BoundTexture bound(const TextureRead& read) const {
        const TextureBinding& binding = by_name_.at(read.name);
        BoundTexture texture{{}, binding.name, {}, binding.layout};
        if (binding.attachment) texture = attachment_texture(*binding.attachment);
        if (binding.role) texture = material_texture(*binding.role);
        texture.samples = read.samples;
        texture.filtered = read.filtered;
        texture.dependent = read.source == CoordinateSource::dependent;
        texture.depth_compare = read.depth_compare;
        if (!binding.attachment) apply_settings(texture);
        texture.mapping = mapping_of(read, texture);
        note_coordinates(read, texture);
        return texture;
    }

    void assume(const char* kind, const TextureRead& read, const char* guess) const {
        if (!shader_name().starts_with(built_in_prefix))
            note_once(assumptions_, {kind, fmt::format("sampler '{}' {}", read.name, guess), read.where});
    }

    void note_coordinates(const TextureRead& read, const BoundTexture& texture) const {
        if (texture.mapping == Mapping::none && read.source != CoordinateSource::uniform)
            assume("one-texel", read, "reads one texel where a material lacks its texture, or a mesh its coordinates");
        if (texture.mapping == Mapping::mesh && read.filtered && !read.implicit_level && texture.layout.levels > 1)
            assume("mip-level", read,
                   "chooses its own mip level, which is taken to be the one that the GPU would choose");
        if (texture.mapping == Mapping::guessed && !texture.dependent)
            assume("texel-reach", read,
                   "has coordinates that are not followed, so the texels that it touches are a guess");
        if (texture.mapping == Mapping::guessed && texture.dependent && !shader_name().starts_with(built_in_prefix))
            note_once(
                assumptions_,
                {"dependent-read",
                 fmt::format(
                     "the coordinates of '{}' are computed in the shader, so the texels that it touches are a guess",
                     read.name),
                 read.where});
    }

    const Frame& frame_;
    const Shading& shading_;
    const ShaderTraits& traits_;
    std::vector<Assumption>& assumptions_;
    std::map<std::string, TextureBinding> by_name_;
};

}  // namespace

std::vector<BoundTexture> bind_textures(const Frame& frame, const Shading& shading, const ShaderTraits& traits,
                                        std::vector<Assumption>& assumptions) {
    return Binder(frame, shading, traits, assumptions).bind_all();
}

}  // namespace drawcost::inline frame_model
