// The hierarchy keeps names, visibility and levels of detail. Only its leaves have transforms, which are the world's,
// since glTF's nodes cannot inherit scale in all the ways that FBX's do.

#include "estimator/import/model/fbx/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <unordered_map>

#include "estimator/import/model/convert/fbx_job.h"
#include "estimator/import/model/convert/source_nodes.h"
#include "estimator/import/model/fbx/materials.h"
#include "estimator/import/model/fbx/transforms.h"
#include "estimator/import/model/lod_names.h"

namespace drawcost::fbx {
namespace {

std::string json_matrix(const glm::mat4& matrix) { return json_numbers(std::span(glm::value_ptr(matrix), 16)); }

/// A model that an animation shows at some time counts as drawn.
bool is_hidden(const Object& model) {
    if (model.number("Visibility", 1) != 0 && model.number("Show", 1) != 0) return false;
    for (const Object::Source& source : model.sources) {
        if (source.property != "Visibility") continue;
        for (const Object* curve : source.object->all("AnimationCurve"))
            for (const float key : model.document->numbers<float>((*curve->record)["KeyValueFloat"]))
                if (key != 0) return false;
    }
    return true;
}

/// A model's camera or light settings. Before FBX 7 the model has them itself.
const Object* attribute_of(const Object& model) {
    const std::vector<const Object*> attributes = model.all("NodeAttribute");
    return attributes.empty() ? &model : attributes[0];
}

JsonMembers camera_of(const Object& lens, double metres) {
    const double aspect = lens.number("AspectWidth", 320) / lens.number("AspectHeight", 200);
    // EApertureMode: both angles, the horizontal one, the vertical one, or the focal length.
    const double mode = lens.number("ApertureMode", 2);
    double angle = glm::radians(lens.number(mode == 0 ? "FieldOfViewY" : "FieldOfView", 40));
    if (mode == 1) angle = 2 * std::atan(std::tan(angle / 2) / aspect);
    if (mode == 3) angle = 2 * std::atan(lens.number("FilmHeight", 0.612) * 25.4 / 2 / lens.number("FocalLength", 35));
    const auto number = [](double value) { return json_number(static_cast<float>(value)); };
    return {{"type", json_string("perspective")},
            {"perspective", json_object({{"yfov", number(angle)},
                                         {"aspectRatio", number(aspect)},
                                         {"znear", number(lens.number("NearPlane", 10) * metres)},
                                         {"zfar", number(lens.number("FarPlane", 4000) * metres)}})}};
}

class SceneWriter {
public:
    SceneWriter(const Document& document, const std::string& path)
        : document_(&document), path_(&path), objects_(read_objects(document)), materials_(glb_, objects_) {
        const Record& recent = document.root()["GlobalSettings"];
        settings_ = {&document, recent ? &recent : &document.root()["Objects"]["GlobalSettings"]};
    }

    ConvertedModel write() {
        const std::vector<const Object*> order = place_models();
        for (std::size_t left = order.size(); left > 0; --left) nodes_[order[left - 1]] = add_node(*order[left - 1]);
        std::vector<std::string> roots;
        for (const Object* model : order)
            if (!model->parent) roots.push_back(nodes_[model]);
        const auto unit = glm::dmat4(glm::dmat3(metres_in_unit(settings_)));
        roots.push_back(glb_.add("nodes", {{"name", json_string(fbx_unit_node)}, {"matrix", json_matrix(unit)}}));
        glb_.add("scenes", {{"nodes", json_array(roots)}});

        ConvertedModel converted;
        if (surfaces_ > 0) {
            const std::string reason =
                "it has NURBS or patch surfaces, whose triangles an importer chooses; export them as polygons";
            if (geometries_.empty()) throw InputError({*path_}, "cannot be priced: " + reason, ErrorKind::unsupported);
            converted.omissions.push_back("not all of it is counted: " + reason);
        }
        if (geometries_.empty() && std::ranges::any_of(objects_, has_geometry))
            converted.omissions.emplace_back("its meshes are not counted: no node is connected to them");
        converted.glb =
            FileData::from_text(*path_, glb_.finish({{"extensions", punctual("lights", json_array(lights_))}}));
        return converted;
    }

private:
    static std::vector<const Object*> children_of(const Object& model) {
        std::vector<const Object*> children;
        for (const Object::Source& source : model.sources)
            if (source.object->parent == &model && source.property.empty()) children.push_back(source.object);
        return children;
    }

    /// Returns them, parents first.
    std::vector<const Object*> place_models() {
        std::vector<const Object*> order;
        std::size_t models = 0;
        for (const Object& object : objects_) {
            if (object.type() != "Model") continue;
            ++models;
            if (!object.parent) order.push_back(&object);
        }
        const Pose root = root_pose(settings_);
        for (std::size_t next = 0; next < order.size(); ++next) {
            const Object& model = *order[next];
            const Pose pose = pose_of(model, model.parent ? poses_.at(model.parent) : root);
            poses_[&model] = pose;
            for (const Object* child : children_of(model)) order.push_back(child);
        }
        if (order.size() < models) document_->fail({}, "is damaged: a node is its own ancestor");
        return order;
    }

    static bool is_lod_group(const Object& model) {
        return model.subtype == "LodGroup" || !model.all("NodeAttribute", "LodGroup").empty();
    }

    /// Its children have been added.
    std::string add_node(const Object& model) {
        std::vector<std::string> children;
        for (const Object* child : children_of(model)) children.push_back(nodes_.at(child));
        JsonMembers extensions;
        if (is_lod_group(model) && children.size() > 1) {
            extensions["MSFT_lod"] = json_object({{"ids", json_array({children.begin() + 1, children.end()})}});
            children.resize(1);
        }
        // A group hides all of its levels but the one that the artist last saw.
        if (is_hidden(model) && !(model.parent && is_lod_group(*model.parent)))
            extensions["KHR_node_visibility"] = json_object({{"visible", "false"}});

        std::string name(model.name);
        std::vector<const Object*> shapes = model.all("Geometry");
        shapes.push_back(&model);
        for (const Object* shape : shapes) {
            const std::string_view kind = shape->subtype;
            if (kind == "Nurb" || kind == "Patch" || kind.ends_with("NurbsSurface")) ++surfaces_;
            if (!has_geometry(*shape)) continue;
            children.insert(children.begin(), add_mesh_node(model, *shape));
            // Where only the mesh's name says which LOD this is, its siblings must see that name.
            if (!has_lod_suffix(name) && has_lod_suffix(std::string(shape->name))) name = shape->name;
        }
        // Old files hold the cameras of the editor's views, which are connected to nothing.
        if (model.subtype == "Camera" && model.is_connected) children.push_back(add_camera(model));
        if (model.subtype == "Light") children.push_back(add_light(model));
        return glb_.add(
            "nodes",
            {{"name", json_string(name)}, {"children", json_array(children)}, {"extensions", json_object(extensions)}});
    }

    std::string add_mesh_node(const Object& model, const Object& shape) {
        std::vector<const Object*> materials = model.all("Material");
        if (materials.empty()) materials.push_back(nullptr);
        const auto [known, is_new] = geometries_.try_emplace({&shape, materials.size()});
        if (is_new) known->second = add_geometry(glb_, shape, materials.size());
        const Geometry& geometry = known->second;

        std::vector<std::string> chosen(geometry.primitives.size());
        for (std::size_t part = 0; part < chosen.size(); ++part)
            if (!geometry.primitives[part].empty())
                chosen[part] = materials_.add(materials[part], model, geometry, part);
        const auto [mesh, is_new_mesh] = meshes_.try_emplace({&geometry, chosen});
        if (is_new_mesh) mesh->second = add_mesh(shape.name.empty() ? model.name : shape.name, geometry, chosen);
        return glb_.add("nodes", {{"name", json_string(model.name)},
                                  {"mesh", mesh->second},
                                  {"skin", add_skin(model, geometry)},
                                  {"matrix", json_matrix(poses_.at(&model).world() * geometric_transform(model))}});
    }

    std::string add_mesh(std::string_view name, const Geometry& geometry, const std::vector<std::string>& materials) {
        std::vector<std::string> primitives;
        for (std::size_t part = 0; part < materials.size(); ++part) {
            for (JsonMembers primitive : geometry.primitives[part]) {
                primitive["material"] = materials[part];
                primitives.push_back(json_object(primitive));
            }
        }
        return glb_.add("meshes", {{"name", json_string(name)},
                                   {"primitives", json_array(primitives)},
                                   {"weights", json_numbers(geometry.morph_weights)}});
    }

    std::string add_skin(const Object& model, const Geometry& geometry) {
        if (geometry.joints.empty()) return {};
        const glm::mat4 to_model(geometric_transform(model));
        std::vector<std::string> joints;
        std::vector<glm::mat4> inverse_binds;
        for (const Joint& joint : geometry.joints) {
            const Object* bone = joint.bone ? joint.bone : &model;
            const auto [node, is_new] = joints_.try_emplace(bone);
            if (is_new) node->second = glb_.add("nodes", {{"matrix", json_matrix(poses_.at(bone).world())}});
            joints.push_back(node->second);
            inverse_binds.push_back(joint.mesh_to_bone * to_model);
        }
        const std::string binds = glb_.add_accessor(std::as_bytes(std::span(inverse_binds)), {Component::float32, 16});
        return glb_.add("skins", {{"joints", json_array(joints)}, {"inverseBindMatrices", binds}});
    }

    /// The transform of a camera or a light that points along the model's `axis`, or at its target.
    [[nodiscard]] std::string aim(const Object& model, glm::dvec3 axis) const {
        const glm::dmat4 world = poses_.at(&model).world();
        glm::dvec3 forward = glm::dmat3(world) * axis;
        glm::dvec3 up = world[1];
        for (const Object::Source& source : model.sources) {
            if (source.property != "LookAtProperty" || !poses_.contains(source.object)) continue;
            forward = poses_.at(source.object).world()[3] - world[3];
            up = {0, 1, 0};
        }
        return facing(glm::dvec3(world[3]), forward, up);
    }

    std::string add_camera(const Object& model) {
        return glb_.add("nodes",
                        {{"name", json_string(model.name)},
                         {"camera", glb_.add("cameras", camera_of(*attribute_of(model), metres_in_unit(settings_)))},
                         {"matrix", aim(model, {1, 0, 0})}});
    }

    std::string add_light(const Object& model) {
        const Object& light = *attribute_of(model);
        const double type = light.number("LightType", 0);
        const double cone = glm::radians(light.number("OuterAngle", light.number("Cone angle", 45)));
        LightKind kind = type == 2 ? LightKind::spot : LightKind::point;
        if (type == 1) kind = LightKind::directional;
        lights_.push_back(light_json(model.name, kind, static_cast<float>(cone)));
        return glb_.add("nodes", {{"extensions", punctual("light", std::to_string(lights_.size() - 1))},
                                  {"matrix", aim(model, {0, -1, 0})}});
    }

    const Document* document_;
    const std::string* path_;
    std::deque<Object> objects_;
    Object settings_;
    GlbWriter glb_;
    MaterialWriter materials_;
    std::unordered_map<const Object*, Pose> poses_;
    std::unordered_map<const Object*, std::string> nodes_;
    std::unordered_map<const Object*, std::string> joints_;
    std::map<std::pair<const Object*, std::size_t>, Geometry> geometries_;  ///< By the number of materials too.
    std::map<std::pair<const Geometry*, std::vector<std::string>>, std::string> meshes_;
    std::vector<std::string> lights_;
    std::size_t surfaces_ = 0;
};

}  // namespace

ConvertedModel to_glb(const FileData& file) {
    const Document document(file);
    if (document.version() > 0 && document.version() < 6000)
        throw InputError(
            {file.path},
            fmt::format("is FBX version {}; drawcost reads 6000 and later, so export it again", document.version()),
            ErrorKind::unsupported);
    return SceneWriter(document, file.path).write();
}

}  // namespace drawcost::fbx
