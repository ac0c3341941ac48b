#include <algorithm>

#include "rules/facts/texture_facts.h"

namespace drawcost::inline rules {
namespace {

constexpr Threshold unmipped_size{"unmipped_size", 256, "the side of a texture without mipmaps"};

void check_texture(const TextureFacts& texture, const Target& target, Problems& problems) {
    const TextureLayout& shipped = texture.shipped;
    const double side = std::min(shipped.width, shipped.height);
    const bool is_height_map = shipped.format.channels == 1 && shipped.format.bits_per_texel() >= 16;
    if (shipped.faces > 1 || shipped.depth > 1 || is_height_map) return;
    if (texture.use == TextureUse::ui) {
        const Bytes mips = shipped.gpu_bytes() - shipped.level_bytes(0);
        if (mips <= target.notable_memory()) return;
        problems.push_back({.message = fmt::format("a UI texture has {} of mipmaps; it needs none", to_text(mips)),
                            .value = mips.real(),
                            .limit = target.notable_memory().real(),
                            .aspect = "ui",
                            .fix = "Turn its mipmaps off."});
    } else if (shipped.levels == 1 && side > target[unmipped_size]) {
        problems.push_back({fmt::format("{}x{} with no mipmaps; the limit is {}", shipped.width, shipped.height,
                                        target[unmipped_size]),
                            side, target[unmipped_size]});
    }
}

}  // namespace

extern const Rule wrong_mipmaps_rule{
    .name = "wrong-mipmaps",
    .group = "texture",
    .summary = "A 3D texture has no mipmaps, or a UI texture has them",
    .why =
        "Seen from afar without mipmaps, neighbouring pixels read distant texels and miss the cache. UI is drawn at "
        "its own size, so its mipmaps are a third more memory for nothing.",
    .when =
        "A texture that is not for UI has one level, and both its sides are over `unmipped_size`; or a UI texture's "
        "mipmaps take more than `notable_memory_kb`. Cubes, volumes and height maps (one channel of 16 bits or more) "
        "are left alone.",
    .fix = "Generate mipmaps. If it is UI or a look-up table, set `use = \"ui\"` for its path.",
    .engine_fixes = {{{Engine::godot, "", "ui"},
                      {Engine::godot, "In the Import dock, turn on Mipmaps > Generate."},
                      {Engine::unity, "In its import settings, turn off Generate Mipmaps.", "ui"},
                      {Engine::unity, "In its import settings, turn on Generate Mipmaps."},
                      {Engine::web, "", "ui"}}},
    .source = "Arm's GPU counter guides; Unity's Project Auditor",
    .thresholds = {&unmipped_size},
    .side_effects = {{{Measure::texture_bytes, 4.0 / 3}}},
    .texture = check_texture};

}  // namespace drawcost::inline rules
