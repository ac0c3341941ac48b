#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/asset/model/scene.h"

namespace drawcost::inline importers {

/// What Unity's .meta or Godot's .import beside a model says of its materials.
class ModelImportSettings {
public:
    /// Throws InputError.
    ModelImportSettings(std::string model, const FileSource& files);

    /// Whether the engine takes a material from the project, and so never follows its path to `texture`.
    [[nodiscard]] bool replaces(const std::string& material, const std::string& texture) const;
    /// The folders, relative to the model's, in which this engine also looks for a texture by its name.
    [[nodiscard]] const std::vector<std::string>& texture_folders() const { return texture_folders_; }

    /// Notes the engine, and the materials that it replaces.
    void apply(Scene& scene) const;

private:
    void read_unity(const FileData& file);
    void read_godot(const FileData& file);

    std::string model_;
    const FileSource* files_;
    Engine engine_ = Engine::none;
    bool makes_lods_ = true;
    bool replaces_all_ = false;
    std::set<std::string> remapped_;
    std::vector<std::string> texture_folders_;
    std::vector<std::string> material_folders_;  ///< Where Unity's external materials may lie.
    int material_naming_ = 0;                    ///< Unity's ModelImporterMaterialName.
};

}  // namespace drawcost::inline importers
