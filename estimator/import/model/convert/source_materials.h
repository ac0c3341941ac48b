#pragma once

// A material as a modelling program saves it, and the glTF material that stands for it.

#include <glm/vec3.hpp>

#include "estimator/asset/model/material.h"
#include "estimator/import/model/convert/glb_writer.h"

namespace drawcost::inline importers {

struct SourceTexture {
    std::string slot;   ///< As glTF would call it, such as "baseColorTexture".
    std::string image;  ///< Its index, as JSON text.
    unsigned uv_set = 0;
    std::array<Wrap, 2> wrap{};
};

struct SourceMaterial {
    std::string name;
    glm::vec3 color{1};
    float opacity = 1;
    bool two_sided = false;
    bool unlit = false;
    std::vector<SourceTexture> textures;
};

/// Each gives the index of what it added, as JSON text.
std::string add_material(GlbWriter& glb, const SourceMaterial& material);
std::string add_linked_image(GlbWriter& glb, const std::string& path);
std::string add_embedded_image(GlbWriter& glb, const std::string& path, std::string_view bytes);

}  // namespace drawcost::inline importers
