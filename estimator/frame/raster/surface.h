#pragma once

// What the rasteriser draws. Clip space has x and y from -w to w, with y up, and depth from 0 to w. Pixels count from
// the top left. Vertices snap to 1/256 of a pixel, and an edge belongs to the triangle below it or to its right.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "estimator/asset/frame.h"
#include "estimator/frame/counts.h"
#include "estimator/frame/raster/chunk.h"
#include "estimator/frame/raster/raster_mesh.h"

namespace drawcost::raster {

/// A texture that is read at a mesh's own coordinates.
struct MappedTexture {
    std::size_t slot = 0;  ///< In DrawCounts::textures.
    std::size_t id = 0;    ///< The same wherever the same memory is meant.
    TextureLayout layout;
    Sampler sampler;
    int anisotropy = 1;
    std::size_t uv = 0;  ///< In Style::uv_sets.
    UvTransform transform;
};

struct AlphaTest {
    const AlphaMap* map = nullptr;  ///< Null stands for a chequerboard that is half empty.
    float least = 0;                ///< The lowest alpha that passes, out of 255.
    MappedTexture texture;
};

/// What a draw does to the fragments that wait beneath it.
enum class Occlusion : std::uint8_t {
    hides,    ///< It removes them, and can be removed in turn.
    punches,  ///< It removes them, but is always shaded itself.
    commits,  ///< They must be shaded first, as must the draw.
};

struct Style {
    CullMode cull = CullMode::back;
    DepthTest depth_test = DepthTest::less;
    bool depth_write = true;
    bool late_test = false;  ///< Every fragment is shaded before its depth is tested.
    Occlusion occlusion = Occlusion::hides;
    std::vector<std::size_t> uv_sets;  ///< In RasterMesh::uv_sets.
    std::optional<AlphaTest> alpha_test;
    std::vector<MappedTexture> textures;
    std::size_t texture_slots = 0;
};

/// One copy of a mesh.
struct Item {
    const RasterMesh* mesh = nullptr;
    std::uint32_t style = 0;
    std::uint32_t draw = 0;  ///< Whose counts it adds to. Items of one draw have one style.
    glm::mat4 to_clip{1};
    bool mirrored = false;  ///< Its front faces are clockwise.
};

inline constexpr int block_side = 4;
/// The pixels of a block are its four quads in reading order, and within each its four pixels likewise.
inline constexpr std::array<std::int32_t, 16> block_columns{0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3};
inline constexpr std::array<std::int32_t, 16> block_rows{0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3};

/// From a bit for each pixel of a block, the first bit of each quad that has any.
[[nodiscard]] constexpr unsigned quads_of(unsigned pixels) {
    const unsigned pairs = pixels | pixels >> 2U;
    return (pairs | pairs >> 1U) & 0x1111U;
}

/// A block in which a triangle runs the fragment shader, unless hidden-surface removal spares it.
struct ShadedBlock {
    const ScreenTriangle* triangle;
    const Plane* planes;  ///< As ScreenTriangle::planes describes.
    std::uint16_t x;      ///< Of its top left pixel.
    std::uint16_t y;
    std::uint16_t shaded;  ///< A bit for each pixel.
    std::uint16_t kept;    ///< Those that the alpha test does not discard.
};

/// Told of some of a draw's blocks in one region. Calls for one pixel come in drawing order; others may be concurrent.
using BlockObserver = std::function<void(std::uint32_t draw, const Style& style, std::span<const ShadedBlock> blocks)>;

struct Job {
    SourceLocation where;  ///< To blame for work past the limit.
    Resolution size;
    int samples = 1;  ///< 1, 2, 4 or 8.
    VertexReuse reuse;
    std::span<const Style> styles;
    std::span<const Item> items;  ///< In drawing order.
    BlockObserver observer;
};

}  // namespace drawcost::raster
