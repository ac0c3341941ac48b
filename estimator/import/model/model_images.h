#pragma once

#include <map>
#include <optional>
#include <set>

#include "estimator/asset/model/scene.h"
#include "estimator/import/model/model_import_settings.h"

namespace drawcost::inline importers {

/// A slot for the material property that glTF calls `name`, with its role and its use.
[[nodiscard]] TextureSlot slot_named(std::string_view name);
/// The slot of the lighting that a modelling program shows a material under. No engine misses such a texture.
inline constexpr std::string_view viewport_slot = "viewportTexture";

/// Finds and reads the images of a model's materials, each once. What it cannot have, it notes in the scene.
class ModelImages {
public:
    /// With `searches`, a texture that is not at its path is looked for by name, as engines do for source formats.
    ModelImages(Scene& scene, const FileSource& files, bool searches)
        : scene_(&scene), files_(&files), searches_(searches) {}

    /// Each adds `slot` to the material if the image can be used. `reference` is a path as the file `named_in` has it.
    void add_linked(Material& material, TextureSlot slot, const std::string& reference, const std::string& named_in);
    /// `load` is called once for each `key`, and its bytes are listed as `name`.
    template <class Load>
    void add_embedded(Material& material, TextureSlot slot, const std::string& key, const std::string& name,
                      const Load& load) {
        const auto [known, is_new] = by_source_.try_emplace("#" + key);
        if (is_new) known->second = read_embedded(load(), name, slot.use);
        attach(material, std::move(slot), known->second);
    }

    /// Notes that `material` lacks textures because of `link`, unless the engine does not use that material.
    void note_missing(const Material& material, const BadLink& link);

private:
    [[nodiscard]] std::string saved_by_godot(const std::string& name) const;
    struct Found {
        std::string path;
        std::string fault;  ///< Why there is no such file, to follow its name.
        bool is_miscased = false;
    };

    [[nodiscard]] Found find(const std::string& reference, const std::string& named_in);
    [[nodiscard]] std::optional<std::string> find_by_name(const std::string& reference, const std::string& named_in);
    [[nodiscard]] std::string fault_of(const std::string& path) const;
    [[nodiscard]] std::optional<std::uint32_t> read_linked(const std::string& path, TextureUse use);
    [[nodiscard]] std::optional<std::uint32_t> read_embedded(FileData data, const std::string& name, TextureUse use);
    [[nodiscard]] std::optional<std::uint32_t> keep(Image image);
    void leave_out(const InputError& error);
    void attach(Material& material, TextureSlot slot, std::optional<std::uint32_t> image);
    [[nodiscard]] const ModelImportSettings& engine();

    Scene* scene_;
    const FileSource* files_;
    bool searches_;
    std::optional<ModelImportSettings> engine_;  ///< Read only when a path does not lead to its file.
    std::map<std::pair<std::string, std::string>, Found> found_;
    std::map<std::string, std::optional<std::uint32_t>> by_source_;  ///< Places in the scene's images.
    std::set<std::string> noted_;
};

}  // namespace drawcost::inline importers
