#include "estimator/frame/compose/texture_binding.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text/names.h"
#include "estimator/frame/compose/built_in_shaders.h"
#include "estimator/frame/compose/load_store.h"
#include "estimator/frame/compose/values/program_values.h"
#include "estimator/shader/run/kernel.h"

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

/// Whether an image of this layout can stand in such a slot.
bool suits(const run::ImageSlot& slot, const TextureLayout& layout) {
    if (slot.shape == texels::ImageShape::cube) return layout.faces == 6;
    return slot.shape == texels::ImageShape::volume || layout.depth == 1;
}

class Binder {
public:
    Binder(const FramePlan& plan, const Shading& shading, const ShaderTraits& traits, Resolution target,
           std::vector<Assumption>& assumptions)
        : plan_(plan),
          frame_(*plan.frame),
          shading_(shading),
          traits_(traits),
          target_(target),
          main_stage_(shading.has(Stage::compute) ? Stage::compute : Stage::fragment),
          assumptions_(assumptions) {
        for (const auto& [name, binding] : shading.settings.textures) by_name_[name] = {&binding};
        for (const auto& [name, binding] : shading.settings.textures)
            if (name.ends_with("[0]")) by_name_.try_emplace(name.substr(0, name.size() - 3), Match{&binding});
    }

    BoundTextures bind_all() {
        BoundTextures bound;
        // What a name says comes before what is merely left over.
        for (const TextureRead& read : traits_.textures) match_written(read);
        for (const TextureRead& read : traits_.textures) match_by_name(read);
        for (const TextureRead& read : traits_.textures) match_what_is_left(read);
        for (const TextureRead& read : traits_.textures) bound.bindings.push_back(binding_of(read));

        const PassKind kind = shading_.pass->kind;
        if (kind == PassKind::resolve || kind == PassKind::compute || traits_.reads_color_buffer)
            for (const std::size_t attachment : shading_.pass->reads)
                if (!is_taken(attachment) && !is_shadow_map(frame_, attachment))
                    bound.bindings.push_back(input_attachment(attachment));
        for (const Stage stage : {main_stage_, Stage::vertex})
            for (const run::ImageSlot& slot : slots_of(stage))
                bound.slots.at(static_cast<std::size_t>(stage)).push_back(bound_slot(slot, stage));
        return bound;
    }

private:
    struct Match {
        const TextureBinding* given = nullptr;  ///< In place of `found`.
        TextureBinding found;
        bool guesses_texels = false;  ///< They may well be another image's, so shaders are not run on them.
        bool guesses_layout = false;

        [[nodiscard]] const TextureBinding& binding() const { return given ? *given : found; }
    };

    [[nodiscard]] std::span<const run::ImageSlot> slots_of(Stage stage) const {
        const run::Interface* interface = shading_.values->of(stage).interface;
        return interface ? std::span(interface->images) : std::span<const run::ImageSlot>();
    }

    [[nodiscard]] const run::ImageSlot* slot_of(const TextureRead& read) const {
        const std::span<const run::ImageSlot> slots = slots_of(main_stage_);
        const auto found =
            std::ranges::find_if(slots, [&](const run::ImageSlot& slot) { return is_read_of(read, slot); });
        return found == slots.end() ? nullptr : &*found;
    }

    [[nodiscard]] bool covers_pass() const {
        return shading_.draw->kind() == DrawKind::fullscreen || shading_.draw->kind() == DrawKind::dispatch;
    }

    [[nodiscard]] bool is_taken(std::size_t attachment) const {
        return std::ranges::any_of(by_name_,
                                   [&](const auto& entry) { return entry.second.binding().attachment == attachment; });
    }

    template <class Wanted>
    bool take_attachment(const std::string& name, std::span<const std::size_t> attachments, const Wanted& wanted) {
        for (const std::size_t attachment : attachments)
            if (!is_taken(attachment) && wanted(frame_.attachments[attachment]))
                return by_name_.emplace(name, Match{.found = {.attachment = attachment}}).second;
        return false;
    }

    bool take_namesake(const std::string& name, std::span<const std::size_t> attachments) {
        return take_attachment(name, attachments, [&](const Attachment& a) { return holds(name, lower_case(a.name)); });
    }

    bool take_any(const std::string& name, std::span<const std::size_t> attachments) {
        return take_attachment(name, attachments, [](const Attachment&) { return true; });
    }

    /// A storage image is one of those that the pass writes.
    void match_target(const std::string& name) {
        if (by_name_.contains(name) || shading_.pass->kind != PassKind::compute) return;
        std::vector<std::size_t> targets(shading_.pass->targets.size());
        std::ranges::transform(shading_.pass->targets, targets.begin(), &PassTarget::attachment);
        if (!take_namesake(name, targets)) take_any(name, targets);
    }

    void match_written(const TextureRead& read) {
        if (const run::ImageSlot* slot = slot_of(read); slot && slot->is_written) match_target(read.name);
    }

    void match_by_name(const TextureRead& read) {
        if (by_name_.contains(read.name) || take_namesake(read.name, shading_.pass->reads)) return;
        if (read.depth_compare || holds(read.name, "shadow") || holds(read.name, "depth")) {
            take_attachment(read.name, shading_.pass->reads, [](const Attachment& a) { return a.is_depth(); });
        } else if (shading_.material && read.source != CoordinateSource::screen) {
            if (const auto role = role_in(read.name)) by_name_[read.name].found.role = role;
        }
    }

    bool take_any_given(const std::string& name) {
        const auto any = by_name_.find(std::string(any_sampler));
        return any != by_name_.end() && by_name_.emplace(name, any->second).second;
    }

    bool take_material_texture(const TextureRead& read) {
        for (const TextureSlot& slot : shading_.material->textures) {
            if (std::ranges::any_of(by_name_,
                                    [&](const auto& entry) { return entry.second.binding().role == slot.role; }))
                continue;
            by_name_[read.name] = {.found = {.role = slot.role},
                                   .guesses_texels = slot.role != TextureRole::base_color};
            assume("sampler-binding", read,
                   "reads the first of the material's textures that no other sampler does; bind it in 'textures'");
            return true;
        }
        return false;
    }

    void match_what_is_left(const TextureRead& read) {
        if (by_name_.contains(read.name)) return;
        if ((covers_pass() || read.source == CoordinateSource::screen) && take_any(read.name, shading_.pass->reads))
            return;
        if (take_any_given(read.name)) return;
        if (shading_.material && read.source == CoordinateSource::varying && !read.depth_compare &&
            take_material_texture(read))
            return;
        Match& match = by_name_[read.name] = {
            .found = {.name = fmt::format("{} of {}", read.name, shader_name()), .layout = frame_.unknown_texture},
            .guesses_layout = true};
        std::string what = "a 1024x1024 image, as the tier ships it";
        // A post effect filters the screen, where a Shadertoy's channel holds a small tile.
        if (frame_.is_lone_shader && shading_.shader(main_stage_).module->dialect != "shadertoy") {
            match.found.layout = {texture_format("rgba8"), static_cast<std::uint32_t>(target_.width),
                                  static_cast<std::uint32_t>(target_.height)};
            match.found.sampler.wrap = {WrapMode::clamp, WrapMode::clamp, WrapMode::clamp};
            match.guesses_layout = false;
            what = "an rgba8 image of the screen's size, whose texels are unknown";
        }
        const std::string how =
            frame_.is_lone_shader ? fmt::format("give it with --texture {}=FILE", read.name) : "bind it in 'textures'";
        note_once(assumptions_, {"unknown-texture", fmt::format("sampler '{}' reads {}; {}", read.name, what, how),
                                 shading_.draw->where});
    }

    /// For an image that pricing sees no read of: a subpass's input, a storage image, or a vertex shader's.
    void match_unpriced(const run::ImageSlot& slot, const std::string& name) {
        if (slot.is_written) match_target(name);
        if (by_name_.contains(name) || slot.is_written) return;
        std::vector<std::size_t> reads = shading_.pass->reads;
        if (slot.input_attachment >= 0)
            std::erase_if(reads, [&](std::size_t read) { return is_shadow_map(frame_, read); });
        if (take_namesake(name, reads) || ((covers_pass() || slot.input_attachment >= 0) && take_any(name, reads)))
            return;
        if (const auto role = role_in(name); role && shading_.material)
            by_name_[name].found.role = role;
        else
            take_any_given(name);
    }

    [[nodiscard]] const std::string& shader_name() const { return shading_.shader(main_stage_).module->file; }

    [[nodiscard]] BoundTexture texture_of(const Match& match, bool compares) const {
        BoundTexture texture = bound_texture(plan_, shading_, match.binding(), compares);
        if (match.guesses_texels || (!match.given && !match.found.role)) texture.texels = nullptr;
        texture.layout_is_guessed |= match.guesses_layout;
        return texture;
    }

    [[nodiscard]] BoundTexture input_attachment(std::size_t index) const {
        BoundTexture texture = texture_of({.found = {.attachment = index}}, false);
        texture.filtered = false;
        texture.input_attachment = true;
        return texture;
    }

    [[nodiscard]] BoundSlot bound_slot(const run::ImageSlot& slot, Stage stage) {
        BoundSlot bound;
        std::string name = slot.name.empty() ? fmt::format("{}.{}", slot.set, slot.binding) : slot.name;
        bool compares = false;
        for (std::size_t i = 0; stage == main_stage_ && i < traits_.textures.size(); ++i) {
            if (!is_read_of(traits_.textures[i], slot)) continue;
            bound.bindings.push_back(i);
            compares = compares || traits_.textures[i].depth_compare;
            if (!by_name_.contains(name)) name = traits_.textures[i].name;
        }
        if (const std::string element = fmt::format("{}[{}]", name, slot.element); by_name_.contains(element))
            name = element;
        else if (by_name_.contains(name + "[0]"))
            return {};
        match_unpriced(slot, name);
        const auto match = by_name_.find(name);
        if (match == by_name_.end()) return bound;
        bound.texture = texture_of(match->second, compares);
        if (suits(slot, bound.texture->upload.layout)) return bound;
        if (match->second.given)
            note_once(assumptions_,
                      {"texture-shape",
                       fmt::format("sampler '{}' needs {}, and {} is none, so its texels are unknown", name,
                                   slot.shape == texels::ImageShape::cube ? "a cube map" : "a flat image",
                                   bound.texture->name),
                       match->second.given->where});
        return {};
    }

    [[nodiscard]] Mapping mapping_of(const TextureRead& read, const BoundTexture& texture) const {
        if (read.source == CoordinateSource::uniform || texture.mapping == Mapping::none) return Mapping::none;
        if (texture.attachment) {
            const bool over_screen = read.source == CoordinateSource::screen || (covers_pass() && !read.depth_compare);
            return over_screen ? Mapping::screen : Mapping::guessed;
        }
        if (!shading_.material || read.source != CoordinateSource::varying || texture.upload.layout.faces > 1 ||
            texture.upload.layout.depth > 1)
            return Mapping::guessed;
        return shading_.mesh.has_uv_set(texture.uv_set) ? Mapping::mesh : Mapping::none;
    }

    [[nodiscard]] BoundTexture binding_of(const TextureRead& read) const {
        BoundTexture texture = texture_of(by_name_.at(read.name), read.depth_compare);
        texture.samples = read.samples;
        texture.filtered = read.filtered;
        texture.dependent = read.source == CoordinateSource::dependent;
        if (!read.filtered) texture.anisotropy = 1;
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
        // Counting says what it could not follow in a shader that is run.
        if (shading_.values->of(main_stage_).interface) return;
        if (texture.mapping == Mapping::mesh && read.filtered && !read.implicit_level &&
            texture.upload.layout.levels > 1)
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

    const FramePlan& plan_;
    const Frame& frame_;
    const Shading& shading_;
    const ShaderTraits& traits_;
    Resolution target_;
    Stage main_stage_;
    std::vector<Assumption>& assumptions_;
    std::map<std::string, Match> by_name_;
};

}  // namespace

BoundTextures bind_textures(const FramePlan& plan, const Shading& shading, const ShaderTraits& traits,
                            Resolution target, std::vector<Assumption>& assumptions) {
    return Binder(plan, shading, traits, target, assumptions).bind_all();
}

void note_unread_textures(const FramePlan& plan, std::span<const ShaderTraits> traits,
                          std::vector<Assumption>& assumptions) {
    if (plan.frame->engine != Engine::none) return;  // Its materials hold what they like.
    std::set<std::string, std::less<>> read{std::string(any_sampler)};
    for (const ShaderTraits& program : traits)
        for (const TextureRead& texture : program.textures) read.insert(texture.name);
    for (const auto& [source, runnable] : plan.shaders)
        for (std::size_t i = 0; runnable.shader && i < runnable.shader->interface().images.size(); ++i)
            read.insert(runnable.shader->interface().images[i].name);
    for (const Shading& shading : plan.shadings)
        for (const auto& [name, binding] : shading.settings.textures)
            if (!read.contains(name.substr(0, name.find('['))) && read.insert(name).second)
                assumptions.push_back({"unread-texture",
                                       fmt::format("no shader reads sampler '{}', so binding it changes nothing", name),
                                       binding.where});
}

}  // namespace drawcost::inline frame_model
