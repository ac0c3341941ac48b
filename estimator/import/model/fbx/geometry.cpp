#include "estimator/import/model/fbx/geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "estimator/import/model/convert/triangulate.h"

namespace drawcost::fbx {
namespace {

/// Of UVs or of colours. No engine takes more.
constexpr std::size_t max_sets = 8;

/// One vertex for each corner of each polygon.
struct Corners {
    std::vector<std::uint32_t> points;
    std::vector<std::uint32_t> polygons;
    std::vector<std::uint32_t> starts{0};  ///< Of each polygon, and then the end.

    void add(std::int32_t point, bool is_last) {
        points.push_back(static_cast<std::uint32_t>(point < 0 ? ~point : point));
        polygons.push_back(static_cast<std::uint32_t>(starts.size() - 1));
        if (is_last) starts.push_back(static_cast<std::uint32_t>(points.size()));
    }
};

/// The last index of a polygon or of a line strip is complemented.
Corners read_corners(const Object& object) {
    const bool is_line = static_cast<bool>((*object.record)["PointsIndex"]);
    const auto indices =
        object.document->numbers<std::int32_t>((*object.record)[is_line ? "PointsIndex" : "PolygonVertexIndex"]);
    Corners corners;
    for (std::size_t at = 0; at < indices.size(); ++at) {
        const bool is_last = indices[at] < 0 || at + 1 == indices.size();
        if (is_line && is_last) continue;
        corners.add(indices[at], is_last);
        if (is_line) corners.add(indices[at + 1], true);
    }
    return corners;
}

/// Values that are given for each corner, control point or polygon, or once, either directly or through indices.
class Layer {
public:
    Layer(const Document& document, const Record& element, const std::string& values, const std::string& indices,
          std::size_t width, const Corners& corners)
        : values_(document.numbers<float>(element[values])), width_(width) {
        if (element["ReferenceInformationType"].text() != "Direct")
            indices_ = document.numbers<std::int32_t>(element[indices]);
        const std::string_view mapping = element["MappingInformationType"].text();
        if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") owners_ = &corners.points;
        if (mapping == "ByPolygon") owners_ = &corners.polygons;
        is_uniform_ = mapping == "AllSame";
    }

    [[nodiscard]] bool empty() const { return values_.empty(); }

    /// Exporters leave gaps, which read as zeros.
    [[nodiscard]] glm::vec4 at(std::size_t corner) const {
        std::size_t index = owners_ ? (*owners_)[corner] : corner;
        if (is_uniform_) index = 0;
        if (!indices_.empty())
            index = index < indices_.size() ? static_cast<std::size_t>(indices_[index]) : values_.size();
        glm::vec4 value(0);
        if (index < values_.size() / width_)
            for (std::size_t lane = 0; lane < width_; ++lane)
                value[static_cast<int>(lane)] += values_[index * width_ + lane];
        return value;
    }

private:
    std::vector<float> values_;
    std::vector<std::int32_t> indices_;
    std::size_t width_;
    const std::vector<std::uint32_t>* owners_ = nullptr;
    bool is_uniform_ = false;
};

class GeometryReader {
public:
    explicit GeometryReader(const Object& object)
        : object_(&object), record_(object.record), corners_(read_corners(object)) {}

    Geometry add(GlbWriter& glb, std::size_t materials) {
        if (corners_.points.empty()) return {};
        read_positions();
        read_frames();
        read_sets();
        read_polygons(materials);
        mesh_.points = corners_.points;
        read_skin(*object_, mesh_, geometry_);
        read_blend_shapes(*object_, mesh_, geometry_);
        geometry_.primitives = add_primitives(glb, mesh_);
        return std::move(geometry_);
    }

private:
    [[nodiscard]] Layer layer(const Record& element, const std::string& values, const std::string& indices,
                              std::size_t width) const {
        return {*object_->document, element, values, indices, width, corners_};
    }

    template <class Make>
    void add_column(std::string name, const Make& value_of) {
        constexpr auto width = static_cast<std::uint8_t>(sizeof value_of(0) / sizeof(float));
        mesh_.columns.push_back(
            make_column(std::move(name), {Component::float32, width}, mesh_.vertex_count, value_of));
    }

    void read_positions() {
        const auto points =
            object_->document->numbers<float>((*record_)[(*record_)["PointsIndex"] ? "Points" : "Vertices"]);
        mesh_.point_count = static_cast<std::uint32_t>(points.size() / 3);
        mesh_.vertex_count = static_cast<std::uint32_t>(corners_.points.size());
        positions_.reserve(mesh_.vertex_count);
        for (const std::size_t point : corners_.points) {
            if (point >= mesh_.point_count)
                object_->document->fail(
                    record_->name,
                    fmt::format("is damaged: a polygon of '{}' names a vertex that it does not have", object_->name));
            positions_.push_back(weldable({points[point * 3], points[point * 3 + 1], points[point * 3 + 2]}));
        }
        add_column("POSITION", [this](std::size_t corner) { return positions_[corner]; });
    }

    void read_frames() {
        const Layer normals = layer((*record_)["LayerElementNormal"], "Normals", "NormalsIndex", 3);
        if (normals.empty()) return;
        add_column("NORMAL", [&](std::size_t corner) { return glm::vec3(normals.at(corner)); });
        const Layer tangents = layer((*record_)["LayerElementTangent"], "Tangents", "TangentsIndex", 3);
        const Layer binormals = layer((*record_)["LayerElementBinormal"], "Binormals", "BinormalsIndex", 3);
        if (tangents.empty()) return;
        add_column("TANGENT", [&](std::size_t corner) {
            const glm::vec3 tangent(tangents.at(corner));
            const float side =
                glm::dot(glm::cross(glm::vec3(normals.at(corner)), tangent), glm::vec3(binormals.at(corner)));
            return glm::vec4(tangent, side < 0 ? -1 : 1);
        });
    }

    void read_sets() {
        std::size_t color_sets = 0;
        for (const Record& element : record_->children) {
            if (element.name == "LayerElementUV" && geometry_.uv_sets.size() < max_sets) {
                const Layer uvs = layer(element, "UV", "UVIndex", 2);
                if (uvs.empty()) continue;
                add_column(fmt::format("TEXCOORD_{}", geometry_.uv_sets.size()), [&](std::size_t corner) {
                    const glm::vec4 uv = uvs.at(corner);
                    return glm::vec2(uv.x, 1 - uv.y);
                });
                geometry_.uv_sets.push_back(element["Name"].text());
            } else if (element.name == "LayerElementColor" && color_sets < max_sets) {
                const Layer colors = layer(element, "Colors", "ColorIndex", 4);
                if (!colors.empty())
                    add_column(fmt::format("COLOR_{}", color_sets++),
                               [&](std::size_t corner) { return colors.at(corner); });
            }
        }
    }

    void read_polygons(std::size_t materials) {
        const Layer chosen = layer((*record_)["LayerElementMaterial"], "Materials", "", 1);
        std::vector<std::pair<std::string_view, Layer>> textures;
        for (const Record& element : record_->children)
            if (element.name.starts_with("LayerElement") && element["TextureId"])
                textures.emplace_back(element.name, layer(element, "TextureId", "", 1));
        mesh_.parts.resize(materials);
        geometry_.layer_textures.resize(materials);
        for (std::size_t polygon = 0; polygon + 1 < corners_.starts.size(); ++polygon) {
            const std::uint32_t first = corners_.starts[polygon];
            const std::uint32_t count = corners_.starts[polygon + 1] - first;
            const float named = chosen.at(first).x;
            const std::size_t material =
                named > 0 && named < static_cast<float>(materials) ? static_cast<std::size_t>(named) : 0;
            SourceMesh::Part& part = mesh_.parts[material];
            if (count >= 3) triangulate(std::span(positions_).subspan(first, count), first, part[2]);
            for (std::uint32_t corner = 0; count < 3 && corner < count; ++corner)
                part[count - 1].push_back(first + corner);
            for (const auto& [name, ids] : textures)
                if (const float id = ids.at(first).x; id >= 0 && id < 65'536 && !ids.empty())
                    geometry_.layer_textures[material].insert({name, static_cast<std::size_t>(id)});
        }
    }

    const Object* object_;
    const Record* record_;
    Corners corners_;
    std::vector<glm::vec3> positions_;
    SourceMesh mesh_;
    Geometry geometry_;
};

}  // namespace

bool has_geometry(const Object& object) {
    return (*object.record)["PolygonVertexIndex"] || (*object.record)["PointsIndex"];
}

Geometry add_geometry(GlbWriter& glb, const Object& object, std::size_t materials) {
    return GeometryReader(object).add(glb, materials);
}

}  // namespace drawcost::fbx
