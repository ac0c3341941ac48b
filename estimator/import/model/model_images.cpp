#include "estimator/import/model/model_images.h"

#include <fmt/core.h>

#include "base/files/path.h"
#include "base/text/percent_escapes.h"
#include "estimator/import/engine/project.h"
#include "estimator/import/image/engine_import.h"
#include "estimator/import/image/engines/godot_texture.h"
#include "estimator/import/image/read_image.h"
#include "estimator/import/model/linked_files.h"

namespace drawcost::inline importers {
namespace {

TextureRole role_of(std::string_view slot) {
    if (slot == "baseColorTexture" || slot == "diffuseTexture") return TextureRole::base_color;
    if (slot == "metallicRoughnessTexture" || slot == "specularGlossinessTexture")
        return TextureRole::metallic_roughness;
    if (slot == "normalTexture") return TextureRole::normal;
    if (slot == "occlusionTexture") return TextureRole::occlusion;
    return slot == "emissiveTexture" ? TextureRole::emissive : TextureRole::other;
}

TextureUse use_of(std::string_view slot, TextureRole role) {
    if (role == TextureRole::normal || slot.ends_with("NormalTexture")) return TextureUse::normal;
    if (role == TextureRole::base_color || role == TextureRole::emissive || slot.ends_with("ColorTexture"))
        return TextureUse::color;
    return TextureUse::data;
}

}  // namespace

TextureSlot slot_named(std::string_view name) {
    return {.role = role_of(name), .name = std::string(name), .use = use_of(name, role_of(name))};
}

const ModelImportSettings& ModelImages::engine() {
    if (!engine_) engine_.emplace(scene_->file, *files_);
    return *engine_;
}

std::string ModelImages::fault_of(const std::string& path) const {
    try {
        (void)files_->load(path);
        return {};
    } catch (const InputError& error) {
        return error.reason();
    }
}

/// Files keep the paths of the artist's machine. Engines then look for the name near the model, and so do we.
std::optional<std::string> ModelImages::find_by_name(const std::string& reference, const std::string& named_in) {
    const auto usable = [this](const std::string& file, const std::string& place) {
        const std::optional<std::string> path = files_->find_in_any_case(path_beside(file, place));
        return path && fault_of(*path).empty() ? path : std::nullopt;
    };
    const std::string& model = scene_->file;
    const std::string name(last_part(reference));
    const std::string media = std::string(without_extension(last_part(model))) + ".fbm/";
    // Blender starts a relative path with two slashes. Another machine's share is never tried.
    const std::string relative(reference.substr(std::min(reference.find_first_not_of("/\\"), reference.size())));
    if (auto path = usable(named_in, name); path && named_in != model) return path;
    for (const std::string& place : {relative, name, "textures/" + name, "../textures/" + name, media + name})
        if (auto path = usable(model, place)) return path;
    for (const std::string& folder : engine().texture_folders())
        if (auto path = usable(model, folder + name)) return path;
    return std::nullopt;
}

ModelImages::Found ModelImages::find(const std::string& reference, const std::string& named_in) {
    Found found{.fault = why_remote(reference)};
    if (found.fault.empty()) {
        const std::string wanted = path_beside(named_in, reference);
        found.path = files_->find_in_any_case(wanted).value_or(wanted);
        found.is_miscased = found.path != wanted;
        found.fault = fault_of(found.path);
    }
    if (found.fault.empty() || !searches_) return found;
    const std::optional<std::string> path =
        find_by_name(reference.starts_with("file:") ? percent_unescaped(reference) : reference, named_in);
    return path ? Found{*path} : found;
}

void ModelImages::note_missing(const Material& material, const BadLink& link) {
    const bool is_ignored = engine().replaces(material.name, link.reference);
    if (!noted_.insert((is_ignored ? "ignored " : "missing ") + link.reference).second) return;
    if (is_ignored) {
        scene_->assumptions.push_back(
            {"engine-material",
             fmt::format("'{}' is not counted: the engine takes this material from the project", link.reference),
             {scene_->file}});
        return;
    }
    scene_->missing_links.push_back(link);
    scene_->unread_images.emplace_back(SourceLocation{scene_->file}, link.message);
    scene_->assumptions.push_back({std::string(missing_texture_kind), link.message, {scene_->file}, true});
}

void ModelImages::add_linked(Material& material, TextureSlot slot, const std::string& reference,
                             const std::string& named_in) {
    const auto [place, is_new_link] = found_.try_emplace({named_in, reference});
    if (is_new_link) place->second = find(reference, named_in);
    const Found& found = place->second;
    if (!found.fault.empty()) {
        if (!slot.name.ends_with(viewport_slot))
            note_missing(material, {reference, fmt::format("its texture '{}': {}", reference, found.fault)});
        attach(material, std::move(slot), std::nullopt);
        return;
    }
    if (found.is_miscased && !engine().replaces(material.name, reference) && noted_.insert("case " + reference).second)
        note_miscased(*scene_, reference, found.path);
    const auto [known, is_new] = by_source_.try_emplace(found.path);
    if (is_new) known->second = read_linked(found.path, slot.use);
    attach(material, std::move(slot), known->second);
}

void ModelImages::leave_out(const InputError& error) {
    const std::string message = std::string("its texture ") + error.what();
    scene_->unread_images.emplace_back(SourceLocation{scene_->file}, message, error.kind());
    scene_->assumptions.push_back({"unread-texture", message, {scene_->file}, true});
}

std::optional<std::uint32_t> ModelImages::keep(Image image) {
    scene_->images.push_back(std::move(image));
    return static_cast<std::uint32_t>(scene_->images.size() - 1);
}

/// A file that cannot be read has a fault of its own, which is not the model's.
std::optional<std::uint32_t> ModelImages::read_linked(const std::string& path, TextureUse use) {
    try {
        Image image{.name = path, .data = files_->read(path), .use = use};
        image.info = read_image_info(image.data);
        read_engine_import(image.data, image.info, *files_);
        return keep(std::move(image));
    } catch (const InputError& error) {
        leave_out(error);
        return std::nullopt;
    }
}

/// Godot saves each embedded image beside the model, and that file ships in its place. `name` is "NUMBER:NAME".
std::string ModelImages::saved_by_godot(const std::string& name) const {
    const std::string own(without_extension(last_part(name.substr(name.find(':') + 1))));
    for (const char* extension : {".png", ".jpg", ".webp"})
        if (std::string path = fmt::format("{}_{}{}", without_extension(scene_->file), own, extension);
            files_->exists(path))
            return path;
    return {};
}

std::optional<std::uint32_t> ModelImages::read_embedded(FileData data, const std::string& name, TextureUse use) {
    const Engine engine = project_around(scene_->file, *files_).engine;
    if (const std::string saved = engine == Engine::godot ? saved_by_godot(name) : ""; !saved.empty())
        return read_linked(saved, use);
    Image image{.name = scene_->file + "#" + name, .embedded = true, .use = use};
    data.path = image.name;
    try {
        image.info = read_image_info(data);
        image.data = std::move(data);
        if (engine == Engine::godot) image.info.import = godot_model_texture(image.data, image.info, use);
        if (engine == Engine::web) image.info.import = web_texture_import();
    } catch (const InputError& error) {
        if (error.kind() == ErrorKind::unsupported) {
            leave_out(error);
            return std::nullopt;
        }
        image.error = InputError({scene_->file}, std::string("its texture ") + error.what());
    }
    return keep(std::move(image));
}

void ModelImages::attach(Material& material, TextureSlot slot, std::optional<std::uint32_t> image) {
    if (slot.name == "opacityTexture" || (!image && slot.role == TextureRole::base_color))
        material.has_other_alpha = true;
    if (!image) return;
    // Of several uses, colour comes first, then normals: their settings are the safer ones.
    Image& found = scene_->images[*image];
    found.use = found.info.import && found.info.import->use ? *found.info.import->use : std::min(found.use, slot.use);
    slot.image = *image;
    material.textures.push_back(std::move(slot));
}

}  // namespace drawcost::inline importers
