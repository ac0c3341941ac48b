#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "estimator/import/engine/unity/material.h"
#include "estimator/import/level/mesh_data.h"

namespace drawcost::unity {

/// Space here is glTF's, which is Unity's with X turned round.
struct Shape {
    std::string name;
    std::vector<Primitive> parts;  ///< One for each material.
    float scale = 1;
    Box bounds;
};

struct Model {
    Scene scene;
    Value importer;
    float scale = 1;                              ///< From the file's vertices to Unity's.
    std::multimap<std::string, std::string> ids;  ///< Those that the .meta lists, by "CLASS NAME".

    /// The file ID that Unity gives an object of this class at this place in the model, whose last part is `name`.
    [[nodiscard]] std::string id_of(int class_id, std::string_view type, const std::string& name,
                                    const std::string& place) const;
};

/// What a scene refers to, each read once.
class Assets {
public:
    Assets(const std::string& scene, const FileSource& source)
        : files(source), project(project_around(scene, source)) {}

    const FileSource& files;
    EngineProject project;
    Storage storage;
    std::map<std::string, SourceLocation> missing;  ///< GUIDs that no file has.

    /// Empty for none. One that is missing is noted.
    std::string path_of(const Value& reference, const SourceLocation& where);
    /// Each throws InputError.
    const Model& model(const std::string& path);
    const Material& material(const std::string& path);
    const Value& importer(const std::string& path);
    /// Null for none.
    const Shape* shape(const Value& reference, const SourceLocation& where);
    const Shape& keep(std::string name, MeshData data);

private:
    Shape from_file(const std::string& path, const std::string& id);

    std::map<std::string, Model> models_;
    std::map<std::string, Material> materials_;
    std::map<std::string, Value> importers_;
    std::map<std::pair<std::string, std::string>, Shape> shapes_;
    std::deque<Shape> made_;
};

/// A square of side 1 that faces Unity's -Z, as its Quad does.
[[nodiscard]] MeshData quad();

}  // namespace drawcost::unity
