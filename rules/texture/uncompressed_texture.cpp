#include "rules/facts/texture_facts.h"

namespace drawcost::inline rules {
namespace {

void check_texture(const TextureFacts& texture, const Target& target, Problems& problems) {
    const TextureLayout& shipped = texture.shipped;
    if (shipped.format.compressed() || shipped.depth > 1 || shipped.format.name.ends_with("32f")) return;
    TextureLayout better = shipped;
    better.format = texture_format(texture.use == TextureUse::ui || shipped.format.hdr ? "astc-4x4" : "astc-6x6");
    if (shipped.gpu_bytes() < better.gpu_bytes() + target.notable_memory()) return;
    problems.push_back(
        {fmt::format("{}x{} ships as {} in {}; {} would take {}", shipped.width, shipped.height, shipped.format.name,
                     to_text(shipped.gpu_bytes()), better.format.name, to_text(better.gpu_bytes())),
         shipped.gpu_bytes().real(), better.gpu_bytes().real()});
}

}  // namespace

extern const Rule uncompressed_texture_rule{
    .name = "uncompressed-texture",
    .group = "texture",
    .summary = "A texture ships without block compression",
    .why =
        "Block compression takes a quarter to a ninth of the memory and of the traffic, and the GPU samples it as it "
        "is.",
    .when =
        "The texture, as the tier ships it, is uncompressed, and compressing it would save more than "
        "`notable_memory_kb`. Volumes and 32-bit floats, which hold data, are left alone.",
    .fix = "Encode it as ASTC: 6x6 for most textures, 4x4 for UI. On a desktop GPU, use BC7.",
    .engine_fixes = {{{Engine::godot,
                       "In the Import dock, set Compress > Mode to VRAM Compressed, with High Quality for 2D art."},
                      {Engine::unity,
                       "In its import settings, turn Compression on. Unity compresses only sizes that are powers of "
                       "two, or without mipmaps multiples of four: resize it, or put a sprite in an atlas."},
                      {Engine::web,
                       "Convert it to KTX2, with `ktx create` or `gltf-transform etc1s`, and load it with the "
                       "library's KTX2 loader."}}},
    .source = "Meta's Quest guidance; Imagination's PowerVR golden rules; Arm's GPU counter guides",
    .follows = Measure::texture_bytes,
    .texture = check_texture};

}  // namespace drawcost::inline rules
