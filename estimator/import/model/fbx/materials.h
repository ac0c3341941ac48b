#pragma once

#include <tuple>

#include "estimator/import/model/convert/source_materials.h"
#include "estimator/import/model/fbx/geometry.h"

namespace drawcost::fbx {

class MaterialWriter {
public:
    MaterialWriter(GlbWriter& glb, const std::deque<Object>& objects);

    /// The index, as JSON text, of what `model` draws one part of its geometry with. `material` may be null.
    [[nodiscard]] std::string add(const Object* material, const Object& model, const Geometry& geometry,
                                  std::size_t part);

private:
    /// A texture, and the name of the property or layer that it feeds.
    using Feed = std::pair<const Object*, std::string_view>;

    void add_textures(const Feed& feed, const Geometry& geometry, SourceMaterial& material);
    [[nodiscard]] std::string image_of(const Object& texture);

    GlbWriter* glb_;
    /// By path. Of the videos that have one path, only one holds the bytes.
    std::map<std::string, const Record*> contents_;
    std::map<std::string, std::string> images_;
    std::map<std::tuple<const Object*, std::vector<Feed>, std::vector<std::string_view>>, std::string> materials_;
};

}  // namespace drawcost::fbx
