#pragma once

#include <array>
#include <string>
#include <vector>

#include "estimator/estimate/art/mesh_files.h"
#include "tests/support/files.h"

namespace drawcost::test {

inline constexpr std::string_view assimp_models = "/usr/share/assimp/models/";

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}
std::string floats(const std::vector<float>& numbers);
std::string words(const std::vector<std::uint32_t>& numbers);
std::string shorts(const std::vector<std::uint16_t>& numbers);

/// `texels` has `channels` bytes for each; when empty, they are all 200.
std::string png(int width, int height, int channels, std::vector<std::uint8_t> texels = {});

/// A .gltf file and its buffer. Accessor 0 is the corners of a unit square in the XY plane, and 1 its two triangles.
class Gltf {
public:
    Gltf();

    /// Each adds to its list, in order. `more` is further members of the JSON object.
    void view(const std::string& bytes, const std::string& more = "");
    void accessor(const std::string& members);
    /// A view, and an accessor of all of it.
    void data(const std::string& bytes, int component_type, const std::string& type, int count);

    /// `members` are the document's own. Unless they say otherwise, it has one mesh, the square, and draws it once.
    std::string write(std::string members, const std::string& name = "model.gltf") const;
    [[nodiscard]] Scene read(const std::string& members, const SceneOptions& options = {}) const;
    [[nodiscard]] MeshFigures measure(const std::string& members) const;

    TempFolder folder;

private:
    std::string buffer_;
    std::vector<std::string> views_;
    std::vector<std::string> accessors_;
};

/// The members of a document with one mesh of one primitive.
std::string primitive(const std::string& members);

/// To the nearest thousandth.
std::array<float, 6> corners(const Box& box);

}  // namespace drawcost::test
