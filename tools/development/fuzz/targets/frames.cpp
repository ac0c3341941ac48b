// Frame files. What follows a zero byte is any other TOML file that the frame names, such as a preset.

#include <array>
#include <cstdint>

#include "base/files/path.h"
#include "estimator/estimate/frame/estimate_frame.h"
#include "estimator/estimate/frame/frame_files.h"
#include "estimator/frame/compose/built_in_shaders.h"
#include "models/catalog/catalog.h"
#include "tools/development/fuzz/fuzz.h"

namespace drawcost {
namespace {

/// One textured triangle, drawn opaque, alpha-tested and blended.
constexpr std::string_view scene = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
"buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}], "images": [{"uri": "a.astc"}], "textures": [{"source": 0}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
              {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}],
"materials": [{"name": "robe", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
              {"name": "leaves", "alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
              {"name": "sky", "alphaMode": "BLEND"}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0},
                           {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 1},
                           {"attributes": {"POSITION": 0}, "material": 2}]}]})";

/// An ASTC file of one 4x4 block.
constexpr std::array<std::uint8_t, 32> texture{0x13, 0xAB, 0xA1, 0x5C, 4, 4, 1, 4, 0, 0, 4, 0, 0, 1};

/// An empty compute shader of 8x8 threads.
constexpr std::array<std::uint32_t, 35> compute_shader{
    0x07230203, 0x10000,    0,       5,       0, 0x20011, 1, 0x3000E, 0, 1,       0x5000F, 5,
    1,          0x6E69616D, 0,       0x60010, 1, 17,      8, 8,       1, 0x20013, 2,       0x30021,
    3,          2,          0x50036, 2,       1, 0,       3, 0x200F8, 4, 0x100FD, 0x10038};

std::string text_of(const auto& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers[0]};
}

/// Has a file of the right kind at every path.
class AnyFiles final : public FileSource {
public:
    explicit AnyFiles(std::string_view input) : input_(input) {}

    static constexpr std::string_view frame = "fuzzed.frame.toml";

    [[nodiscard]] bool exists(const std::string& path) const override { return !content_of(path).empty(); }
    [[nodiscard]] FileData load(const std::string& path) const override {
        return FileData::from_text(path, content_of(path));
    }

private:
    [[nodiscard]] std::string content_of(const std::string& path) const {
        const std::size_t zero = input_.find('\0');
        if (path == frame) return std::string(input_.substr(0, zero));
        if (path.ends_with(".toml") && zero != std::string::npos) return std::string(input_.substr(zero + 1));
        if (extension_of(path) == ".gltf") return std::string(scene);
        if (path.ends_with(".astc")) return text_of(texture);
        if (path.ends_with(".comp")) return text_of(compute_shader);
        if (path.ends_with(".vert")) return text_of(built_in_shader("fullscreen")->spirv);
        if (path.ends_with(".frag")) return text_of(built_in_shader("copy")->spirv);
        return {};
    }

    std::string_view input_;
};

constexpr int side = 70;

/// Makes the frame quick to draw, and keeps its structure.
void shrink(Frame& frame) {
    if (frame.orbit) frame.orbit->views = 1;
    for (Attachment& attachment : frame.attachments)
        if (attachment.size)
            attachment.size = {std::min(attachment.size->width, side), std::min(attachment.size->height, side)};
    for (Pass& pass : frame.passes) {
        for (Draw& draw : pass.draws) {
            if (auto* copies = std::get_if<SceneDraw>(&draw.content))
                copies->instances = std::min(copies->instances, 5U);
            if (auto* screen = std::get_if<ScreenDraw>(&draw.content)) screen->layers = std::min(screen->layers, 5.0);
        }
    }
}

}  // namespace

void fuzz(std::string_view input) {
    Frame frame = read_frame(std::string(AnyFiles::frame), AnyFiles(input), {.tier = "high"}).content;
    // An estimate takes a hundred times as long as reading.
    if (input.size() % 4 != 0) return;
    static Catalog catalog;
    constexpr std::array devices{"honor-v20", "galaxy-s23", "iphone-13", "rtx-2080", "pixel-10"};
    const FrameTarget target{&catalog.device(devices.at(input.size() / 4 % devices.size())),
                             Resolution{side, side / 2}};
    shrink(frame);
    std::ignore = estimate_frame(frame, {&target, 1});
}

}  // namespace drawcost
