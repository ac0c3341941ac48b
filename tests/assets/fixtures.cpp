#include "tests/assets/fixtures.h"

#include <fmt/core.h>
#include <stb/stb_image_write.h>

#include <cmath>

namespace drawcost::test {
namespace {

std::string list_of(const std::vector<std::string>& objects) {
    std::string text;
    for (const std::string& members : objects) text += (text.empty() ? "{" : ", {") + members + "}";
    return "[" + text + "]";
}

}  // namespace

std::string floats(const std::vector<float>& numbers) { return bytes_of(numbers); }
std::string words(const std::vector<std::uint32_t>& numbers) { return bytes_of(numbers); }
std::string shorts(const std::vector<std::uint16_t>& numbers) { return bytes_of(numbers); }

std::string png(int width, int height, int channels, std::vector<std::uint8_t> texels) {
    texels.resize(static_cast<std::size_t>(width) * height * channels, 200);
    std::string file;
    const auto append = [](void* to, void* bytes, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    };
    stbi_write_png_to_func(append, &file, width, height, channels, texels.data(), 0);
    return file;
}

Gltf::Gltf() {
    data(floats({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}), 5126, "VEC3", 4);
    data(shorts({0, 1, 2, 0, 2, 3}), 5123, "SCALAR", 6);
}

void Gltf::view(const std::string& bytes, const std::string& more) {
    views_.push_back(fmt::format(R"("buffer": 0, "byteOffset": {}, "byteLength": {}{}{})", buffer_.size(), bytes.size(),
                                 more.empty() ? "" : ", ", more));
    buffer_ += bytes;
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
}

void Gltf::accessor(const std::string& members) { accessors_.push_back(members); }

void Gltf::data(const std::string& bytes, int component_type, const std::string& type, int count) {
    accessor(fmt::format(R"("bufferView": {}, "componentType": {}, "type": "{}", "count": {})", views_.size(),
                         component_type, type, count));
    view(bytes);
}

std::string Gltf::write(std::string members, const std::string& name) const {
    const auto unless_given = [&members](const std::string& key, const std::string& value) {
        if (members.find('"' + key + "\":") == std::string::npos)
            members += fmt::format("{}\n\"{}\": {}", members.empty() ? "" : ",", key, value);
    };
    unless_given("meshes", R"([{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}])");
    unless_given("nodes", R"([{"mesh": 0}])");
    unless_given("asset", R"({"version": "2.0"})");
    unless_given("buffers", fmt::format(R"([{{"uri": "data.bin", "byteLength": {}}}])", buffer_.size()));
    unless_given("bufferViews", list_of(views_));
    unless_given("accessors", list_of(accessors_));
    folder.write("data.bin", buffer_);
    return folder.write(name, "{" + members + "}\n");
}

Scene Gltf::read(const std::string& members, const SceneOptions& options) const {
    return read_scene(write(members), FileSource(), options);
}

MeshFigures Gltf::measure(const std::string& members) const { return measure_mesh(read(members), {{}}); }

std::string primitive(const std::string& members) { return R"("meshes": [{"primitives": [{)" + members + "}]}]"; }

std::array<float, 6> corners(const Box& box) {
    std::array values{box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    for (float& value : values) value = std::round(value * 1000) / 1000;
    return values;
}

}  // namespace drawcost::test
