#include "estimator/frame/raster/setup.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "estimator/frame/raster/clip.h"
#include "estimator/frame/raster/cover.h"

namespace drawcost::raster {
namespace {

/// Triangles are clipped to this many pixels across. An edge's steps then stay under 2^23, and across one region
/// their sum stays under 2^30.
constexpr float guard_pixels = 30000;
/// The work of one more region for a triangle, in pixels.
constexpr std::uint64_t region_work = 256;
/// The cache of visible vertices tells this many apart, which bounds its memory for a shuffled mesh.
constexpr std::uint32_t replayed_vertices = 1U << 18U;

/// Bits 0 to 3 are for x, y, z and w being too low, 4 to 7 for too high, and 8 and 9 for leaving the guard band.
constexpr unsigned outside_view = 0x07F;
constexpr unsigned needs_clipping = 0x34C;

struct ScreenVertex {
    Floats point;  ///< x and y in pixels, depth, and 1/w.
    std::int32_t x;
    std::int32_t y;
    unsigned outside;
};

using Corners = std::array<const ScreenVertex*, 3>;

/// Twice the area, in subpixels; positive when clockwise.
std::int64_t signed_area(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
    return std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{c.x - a.x} * (b.y - a.y);
}

bool is_empty(const PixelBox& box) { return box.left > box.right || box.top > box.bottom; }

/// Half of the triangles whose box holds a pixel or two cover none, and need go no further.
bool is_missed_speck(const ScreenTriangle& triangle) {
    const PixelBox& box = triangle.box;
    if (((box.right - box.left) | (box.bottom - box.top)) > 1) return false;
    const auto values = [&](std::size_t from, std::size_t to) {
        const Edge<1> edge(triangle, from, to, box.left, box.top);
        return edge.steps_at(0, 0) + edge.origin[0];
    };
    return lane_bits(values(0, 1) | values(1, 2) | values(2, 0)) == 15;
}

/// Finds the planes through values at a triangle's corners.
class Interpolator {
public:
    Interpolator(const Corners& corners, const PixelBox& box) {
        const Floats b = corners[1]->point - corners[0]->point;
        const Floats c = corners[2]->point - corners[0]->point;
        const float area = b[0] * c[1] - c[0] * b[1];
        const float scale = std::abs(area) > 1e-12F ? 1 / area : 0;
        along_b_ = glm::vec2(c[1], -c[0]) * scale;
        along_c_ = glm::vec2(-b[1], b[0]) * scale;
        origin_ = glm::vec2(box.left, box.top) + 0.5F - glm::vec2(corners[0]->point[0], corners[0]->point[1]);
    }

    [[nodiscard]] Plane through(float a, float b, float c) const {
        const glm::vec2 slope = along_b_ * (b - a) + along_c_ * (c - a);
        return {a + slope.x * origin_.x + slope.y * origin_.y, slope.x, slope.y};
    }

private:
    glm::vec2 along_b_;
    glm::vec2 along_c_;
    glm::vec2 origin_;
};

class TriangleSetup {
public:
    TriangleSetup(const Job& job, Chunk& chunk)
        : job_(job),
          chunk_(chunk),
          size_{static_cast<float>(job.size.width), static_cast<float>(job.size.height), 1, 1},
          guard_(guard_pixels / size_),
          sample_bits_(std::countr_zero(static_cast<unsigned>(job.samples))) {}

    void add(const Piece& piece, VertexMarks::OfItem marks) {
        begin(piece.item);
        indices_.resize(piece.count);
        item_->mesh->primitive->read_triangles(piece.first, indices_);
        std::uint32_t least = ~0U;
        std::uint32_t most = 0;
        for (const Triangle& triangle : indices_) {
            least = std::min({least, triangle[0], triangle[1], triangle[2]});
            most = std::max({most, triangle[0], triangle[1], triangle[2]});
        }

        // Vertices are transformed once each, unless the indices stray so far that once for each corner is less work.
        const bool shared = most - least < 3 * piece.count;
        vertices_.resize(shared ? most - least + 1 : 3);
        if (shared)
            for (std::uint32_t i = least; i <= most; ++i) vertices_[i - least] = project(to_clip(i));

        const std::uint32_t base = least - least % std::bit_ceil(job_.reuse.run_length);
        VertexCache visible(job_.reuse, std::min(most - base + 1, replayed_vertices));
        const auto replayed = [base](std::uint32_t index) { return (index - base) % replayed_vertices; };
        for (const Triangle& triangle : indices_) {
            Corners corners;
            for (std::size_t i = 0; i < 3; ++i) {
                if (!shared) vertices_[i] = project(to_clip(triangle[i]));
                corners[i] = &vertices_[shared ? triangle[i] - least : i];
            }
            if (!add(triangle, corners)) continue;
            visible.add(Triangle{replayed(triangle[0]), replayed(triangle[1]), replayed(triangle[2])});
            for (const std::uint32_t vertex : triangle) counts_->visible_vertices += marks.add(vertex);
        }
        counts_->visible_vertices_shaded += visible.shaded();
    }

private:
    void begin(std::uint32_t item) {
        item_index_ = item;
        item_ = &job_.items[item];
        style_ = &job_.styles[item_->style];
        for (int column = 0; column < 4; ++column)
            std::memcpy(&columns_.at(static_cast<std::size_t>(column)), &item_->to_clip[column], sizeof(Floats));
        // Front faces are counter-clockwise, and so have a negative area.
        culled_sign_ = 0;
        if (style_->cull != CullMode::none) culled_sign_ = (style_->cull == CullMode::back) != item_->mirrored ? 1 : -1;
        if (chunk_.counts.empty() || chunk_.counts.back().first != item_->draw)
            chunk_.counts.emplace_back(item_->draw, DrawCounts{});
        counts_ = &chunk_.counts.back().second;
    }

    [[nodiscard]] Floats to_clip(std::uint32_t vertex) const {
        const glm::vec3 p = item_->mesh->positions[vertex];
        return columns_[0] * p.x + columns_[1] * p.y + columns_[2] * p.z + columns_[3];
    }

    /// The comparisons are so written that a coordinate that is not a number is outside.
    [[nodiscard]] ScreenVertex project(Floats clip) const {
        const float w = clip[3];
        const unsigned inside = lane_bits(clip >= Floats{-1, -1, 0, 0} * w + Floats{0, 0, 0, 1e-30F}) |
                                lane_bits(clip <= w) << 4U |
                                lane_bits((clip <= guard_ * w) & (clip >= -guard_ * w)) << 8U;
        const float inverse = 1 / w;
        Floats point = clip * inverse * size_ * Floats{0.5F, -0.5F, 1, 0} + size_ * Floats{0.5F, 0.5F, 0, 0};
        point[3] = inverse;
        const Floats nudge = pick(point < 0, Floats{} - 0.5F, Floats{} + 0.5F);
        const Ints snapped = __builtin_convertvector(point * float{subpixels} + nudge, Ints);
        return {point, snapped[0], snapped[1], ~inside};
    }

    /// The pixels that have a sample within these subpixel bounds. The standard patterns put one sample in each of
    /// `samples` equal columns of a pixel, and likewise in each row.
    [[nodiscard, gnu::always_inline]] PixelBox pixels_within(std::int32_t left, std::int32_t top, std::int32_t right,
                                                             std::int32_t bottom) const {
        const int shift = subpixel_bits - sample_bits_;
        const int half = 1 << (shift - 1);
        const int first_column = std::max((left + half - 1) >> shift, 0);
        const int first_row = std::max((top + half - 1) >> shift, 0);
        const int last_column = std::min((right - half) >> shift, (job_.size.width << sample_bits_) - 1);
        const int last_row = std::min((bottom - half) >> shift, (job_.size.height << sample_bits_) - 1);
        if (first_column > last_column || first_row > last_row) return {};
        const auto pixel = [this](int sample) { return static_cast<std::int16_t>(sample >> sample_bits_); };
        return {pixel(first_column), pixel(first_row), pixel(last_column), pixel(last_row)};
    }

    [[nodiscard, gnu::always_inline]] PixelBox box_of(const Corners& corners) const {
        const auto& [a, b, c] = corners;
        return pixels_within(std::min({a->x, b->x, c->x}), std::min({a->y, b->y, c->y}), std::max({a->x, b->x, c->x}),
                             std::max({a->y, b->y, c->y}));
    }

    bool culled_by_facing(std::int64_t area) {
        const bool culled = area * culled_sign_ > 0;
        counts_->primitives.facing_culled += culled ? 1 : 0;
        return culled;
    }

    bool count_if_visible(std::int64_t area, const PixelBox& box) {
        if (area == 0 || is_empty(box)) {
            ++counts_->primitives.sample_culled;
            return false;
        }
        ++counts_->primitives.visible;
        counts_->extents.add(static_cast<std::uint32_t>(box.right - box.left + 1),
                             static_cast<std::uint32_t>(box.bottom - box.top + 1));
        return true;
    }

    /// Whether the triangle is visible.
    bool add(const Triangle& triangle, const Corners& corners) {
        const auto& [a, b, c] = corners;
        if ((a->outside & b->outside & c->outside & outside_view) != 0) {
            ++counts_->primitives.frustum_culled;
            return false;
        }
        if (((a->outside | b->outside | c->outside) & needs_clipping) != 0) return add_clipped(triangle);
        const std::int64_t area = signed_area(*a, *b, *c);
        if (culled_by_facing(area)) return false;
        const PixelBox box = box_of(corners);
        if (!count_if_visible(area, box)) return false;
        emit(corners, area, box, [&](const auto& uvs, std::size_t corner) { return uvs[triangle[corner]]; });
        return true;
    }

    /// The pieces that clipping leaves count as one primitive.
    [[gnu::noinline]] bool add_clipped(const Triangle& triangle) {
        const auto corner = [&](std::size_t i) {
            const Floats clip = to_clip(triangle[i]);
            return glm::dvec4(clip[0], clip[1], clip[2], clip[3]);
        };
        std::vector<ClipVertex> polygon = clip_triangle({corner(0), corner(1), corner(2)}, {guard_[0], guard_[1]});
        std::erase_if(polygon, [](const ClipVertex& vertex) { return vertex.position.w < 1e-30; });
        std::vector<ScreenVertex> points;
        unsigned outside = outside_view;
        for (const ClipVertex& vertex : polygon) {
            // Rounding may have left it a little outside the guard band.
            const glm::vec4 p(vertex.position);
            points.push_back(project(Floats{std::clamp(p.x, -guard_[0] * p.w, guard_[0] * p.w),
                                            std::clamp(p.y, -guard_[1] * p.w, guard_[1] * p.w), p.z, p.w}));
            outside &= points.back().outside;
        }
        if (points.size() < 3 || outside != 0) {
            ++counts_->primitives.frustum_culled;
            return false;
        }

        std::int64_t area = 0;
        for (std::size_t i = 2; i < points.size(); ++i) area += signed_area(points[0], points[i - 1], points[i]);
        if (culled_by_facing(area)) return false;
        const auto [left, right] = std::ranges::minmax(points, {}, &ScreenVertex::x);
        const auto [top, bottom] = std::ranges::minmax(points, {}, &ScreenVertex::y);
        if (!count_if_visible(area, pixels_within(left.x, top.y, right.x, bottom.y))) return false;

        for (std::size_t i = 2; i < points.size(); ++i) {
            const std::array<std::size_t, 3> fan{0, i - 1, i};
            const Corners corners{points.data(), &points[i - 1], &points[i]};
            const std::int64_t part = signed_area(points[0], points[i - 1], points[i]);
            const PixelBox box = box_of(corners);
            if (part == 0 || (part > 0) != (area > 0) || is_empty(box)) continue;
            emit(corners, part, box, [&](const auto& uvs, std::size_t at) {
                const glm::vec3 weights(polygon[fan[at]].weights);
                return uvs[triangle[0]] * weights.x + uvs[triangle[1]] * weights.y + uvs[triangle[2]] * weights.z;
            });
        }
        return true;
    }

    template <class UvAt>
    void emit(const Corners& corners, std::int64_t area, const PixelBox& box, const UvAt& uv_at) {
        const auto& [a, b, c] = corners;
        const ScreenVertex* second = area > 0 ? b : c;
        const ScreenVertex* third = area > 0 ? c : b;
        ScreenTriangle& made = chunk_.triangles.emplace_back();
        made.x = {a->x, second->x, third->x};
        made.y = {a->y, second->y, third->y};
        made.box = box;
        if (job_.samples == 1 && is_missed_speck(made)) {
            chunk_.triangles.pop_back();
            return;
        }
        const Interpolator plane(corners, box);
        made.depth = plane.through(a->point[2], b->point[2], c->point[2]);
        made.item = item_index_;
        made.planes = static_cast<std::uint32_t>(chunk_.planes.size());
        const int more_regions = (box.right / region_side - box.left / region_side + 1) *
                                     (box.bottom / region_side - box.top / region_side + 1) -
                                 1;
        chunk_.work +=
            static_cast<std::uint64_t>(std::min(std::abs(area) >> (2 * subpixel_bits + 1), job_.size.pixels())) +
            region_work * static_cast<std::uint64_t>(more_regions);

        if (style_->uv_sets.empty()) return;
        chunk_.planes.push_back(plane.through(a->point[3], b->point[3], c->point[3]));
        for (const std::size_t set : style_->uv_sets) {
            const auto over_w = [&](std::size_t i) {
                return uv_at(item_->mesh->uv_sets[set], i) * corners[i]->point[3];
            };
            const std::array<glm::vec2, 3> uv{over_w(0), over_w(1), over_w(2)};
            chunk_.planes.push_back(plane.through(uv[0].x, uv[1].x, uv[2].x));
            chunk_.planes.push_back(plane.through(uv[0].y, uv[1].y, uv[2].y));
        }
    }

    const Job& job_;
    Chunk& chunk_;
    Floats size_;
    Floats guard_;  ///< In halves of the view.
    int sample_bits_;

    std::uint32_t item_index_ = 0;
    const Item* item_ = nullptr;
    const Style* style_ = nullptr;
    std::array<Floats, 4> columns_{};
    int culled_sign_ = 0;
    DrawCounts* counts_ = nullptr;
    std::vector<Triangle> indices_;
    std::vector<ScreenVertex> vertices_;
};

template <class Visit>
void for_each_region(const PixelBox& box, RegionGrid grid, const Visit& visit) {
    const auto region = [](std::int16_t pixel) { return static_cast<std::size_t>(pixel) / region_side; };
    for (std::size_t row = region(box.top); row <= region(box.bottom); ++row)
        for (std::size_t column = region(box.left); column <= region(box.right); ++column)
            visit(row * grid.columns + column);
}

}  // namespace

Chunk set_up(const Job& job, std::span<const Piece> pieces, VertexMarks& marks) {
    Chunk chunk;
    std::size_t triangles = 0;
    for (const Piece& piece : pieces) triangles += piece.count;
    chunk.triangles.reserve(triangles * 5 / 8);
    TriangleSetup setup(job, chunk);
    for (const Piece& piece : pieces) setup.add(piece, marks.of(piece.item));
    return chunk;
}

void bin(Chunk& chunk, RegionGrid grid) {
    if (chunk.triangles.empty()) return;
    // Each entry starts as its region's end, and counts down to its start.
    std::vector<std::uint32_t>& start = chunk.region_start;
    start.resize(grid.count + 1);
    for (const ScreenTriangle& triangle : chunk.triangles)
        for_each_region(triangle.box, grid, [&](std::size_t region) { ++start[region]; });
    std::partial_sum(start.begin(), start.end(), start.begin());
    chunk.binned.resize(start.back());
    for (auto i = static_cast<std::uint32_t>(chunk.triangles.size()); i-- > 0;)
        for_each_region(chunk.triangles[i].box, grid, [&](std::size_t region) { chunk.binned[--start[region]] = i; });
}

}  // namespace drawcost::raster
