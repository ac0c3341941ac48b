#pragma once

// Vertices and indices as the GPU gets them. The views point into memory that their Scene keeps alive.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace drawcost::inline assets {

enum class Component : std::uint8_t { int8, uint8, int16, uint16, uint32, float16, float32 };

[[nodiscard]] constexpr std::uint32_t size_of(Component component) {
    if (component == Component::int8 || component == Component::uint8) return 1;
    return component == Component::uint32 || component == Component::float32 ? 4 : 2;
}

struct VertexFormat {
    Component component = Component::float32;
    std::uint8_t count = 3;
    bool normalized = false;

    [[nodiscard]] constexpr std::uint32_t size() const { return size_of(component) * count; }
    /// GPUs want each attribute to start on a multiple of four bytes.
    [[nodiscard]] constexpr std::uint32_t padded_size() const { return (size() + 3) / 4 * 4; }
    /// Such as "f32x3" or "unorm16x2".
    [[nodiscard]] std::string name() const;
    bool operator==(const VertexFormat&) const = default;
};

/// Strided elements, which need not be aligned.
struct AttributeView {
    const std::byte* data = nullptr;
    std::uint32_t count = 0;
    std::uint32_t stride = 0;
    VertexFormat format;

    [[nodiscard]] const std::byte* element(std::size_t index) const { return data + index * stride; }
    /// What a shader would read. Missing components are those of (0, 0, 0, 1).
    [[nodiscard]] glm::vec4 at(std::size_t index) const;
    /// The first `width` components of the elements from `first` on, until `out` is full. Much quicker than `at`.
    void read(std::size_t first, std::size_t width, std::span<float> out) const;
};

enum class Semantic : std::uint8_t { position, normal, tangent, texcoord, color, joints, weights, other };

struct Attribute {
    Semantic semantic = Semantic::other;
    int set = 0;       ///< The 1 of TEXCOORD_1.
    std::string name;  ///< As glTF spells it.
    AttributeView view;
    /// What the GPU fetches. It is the view's format, unless the file is a source that an engine converts.
    VertexFormat shipped;
    std::uint32_t stream = 0;  ///< In Primitive::streams; unused for a morph target.

    /// Whether a vertex's position on screen depends on it.
    [[nodiscard]] bool places_vertex() const {
        return semantic == Semantic::position || semantic == Semantic::joints || semantic == Semantic::weights;
    }
};

/// One vertex buffer binding, as shipped. Streams that overlap in one `buffer` share their memory.
struct Stream {
    std::uint32_t stride = 0;
    std::uint32_t buffer = 0;  ///< Tells the scene's GPU buffers apart.
    std::uint64_t offset = 0;
};

struct IndexView {
    const std::byte* data = nullptr;  ///< Null when the draw has no indices.
    std::uint32_t count = 0;
    std::uint8_t width = 0;          ///< Bytes an index in `data`.
    std::uint8_t shipped_width = 0;  ///< Bytes an index on the GPU; 0 when the draw has no indices.
    /// No index is outside these, which spares a small draw from a large shared buffer the work of all of it.
    std::uint32_t least = 0;
    std::uint32_t greatest = std::numeric_limits<std::uint32_t>::max();

    /// Null unless they are aligned and of 32 bits, and so can be read where they are.
    [[nodiscard]] const std::uint32_t* words() const {
        return width == 4 && reinterpret_cast<std::uintptr_t>(data) % 4 == 0
                   ? reinterpret_cast<const std::uint32_t*>(data)
                   : nullptr;
    }
};

enum class Topology : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };
inline constexpr std::array<std::string_view, 7> topology_names{
    "points", "lines", "line-loop", "line-strip", "triangles", "triangle-strip", "triangle-fan"};

using Triangle = std::array<std::uint32_t, 3>;

/// Offsets that are added to the vertices, times a weight.
struct MorphTarget {
    std::vector<Attribute> attributes;
};

struct Box {
    glm::vec3 min{std::numeric_limits<float>::infinity()};
    glm::vec3 max{-std::numeric_limits<float>::infinity()};

    [[nodiscard]] bool empty() const { return min.x > max.x; }
    void add(const Box& other) {
        min = {std::min(min.x, other.min.x), std::min(min.y, other.min.y), std::min(min.z, other.min.z)};
        max = {std::max(max.x, other.max.x), std::max(max.y, other.max.y), std::max(max.z, other.max.z)};
    }
    void add(const glm::vec3& point) { add(Box{point, point}); }
};

/// How a primitive stands for a larger one that it was cut from.
struct MeshSample {
    double weight = 1;          ///< The triangles that each of its own stands for.
    double whole_vertices = 1;  ///< This and the next are the whole's number, over its own.
    double whole_indices = 1;
    Box whole_bounds;
    bool is_near_part = false;  ///< It belongs to the draw of the primitive before it.
    bool is_simplified = false;
};

/// What one draw call submits. Every attribute has `vertex_count` elements, and every index is below that.
struct Primitive {
    Topology topology = Topology::triangles;
    std::uint32_t vertex_count = 0;
    std::vector<Attribute> attributes;  ///< The position is first; a primitive without one is left out of the scene.
    std::vector<Stream> streams;
    IndexView indices;
    std::vector<MorphTarget> targets;
    std::uint32_t material = 0;  ///< Always valid: the scene has a default material where the file gives none.
    std::optional<MeshSample> sample;

    [[nodiscard]] const Attribute& position() const { return attributes.front(); }
    [[nodiscard]] const Attribute* find(Semantic semantic, int set = 0) const;
    /// Of its attributes and its morph targets.
    [[nodiscard]] std::vector<AttributeView> all_views() const;
    /// Bytes a vertex over all streams.
    [[nodiscard]] std::uint32_t vertex_size() const;
    /// Bytes a vertex in the streams that placing it reads: those with its position, joints or weights.
    [[nodiscard]] std::uint32_t position_stream_size() const;

    /// The draw's vertices lie from the first to before the end.
    [[nodiscard]] std::uint32_t first_vertex() const { return indices.least; }
    [[nodiscard]] std::uint32_t end_vertex() const {
        return indices.greatest < vertex_count ? indices.greatest + 1 : vertex_count;
    }
    /// Indices submitted, or vertices when there are none.
    [[nodiscard]] std::uint32_t element_count() const { return indices.data ? indices.count : vertex_count; }
    /// The draw's vertices, and the bytes of its indices. For a sample they are those of the whole.
    [[nodiscard]] double whole_vertices() const {
        return (end_vertex() - first_vertex()) * (sample ? sample->whole_vertices : 1);
    }
    [[nodiscard]] double whole_index_bytes() const {
        return static_cast<double>(element_count()) * indices.shipped_width * (sample ? sample->whole_indices : 1);
    }
    /// Zero for points and lines.
    [[nodiscard]] std::uint32_t triangle_count() const;
    /// Fills `out` from element `first` on.
    void read_indices(std::size_t first, std::span<std::uint32_t> out) const;
    /// Fills `out` from triangle `first` on. Strips and fans come out with the winding of their first triangle.
    void read_triangles(std::size_t first, std::span<Triangle> out) const;
};

/// Calls `visit(std::span<const Triangle>)` on all triangles in order, a cache-sized batch at a time.
template <class Visit>
void for_each_triangle_batch(const Primitive& primitive, const Visit& visit) {
    std::array<Triangle, 1024> batch;
    const auto* in_place = primitive.topology == Topology::triangles
                               ? reinterpret_cast<const Triangle*>(primitive.indices.words())
                               : nullptr;
    const std::size_t total = primitive.triangle_count();
    for (std::size_t first = 0; first < total; first += batch.size()) {
        const std::size_t count = std::min(batch.size(), total - first);
        if (!in_place) primitive.read_triangles(first, {batch.data(), count});
        visit(std::span<const Triangle>(in_place ? in_place + first : batch.data(), count));
    }
}

inline constexpr std::size_t index_batch_size = 2048;

/// Likewise calls `visit(std::span<const std::uint32_t>)` on the indices as they are submitted.
template <class Visit>
void for_each_index_batch(const Primitive& primitive, const Visit& visit) {
    std::array<std::uint32_t, index_batch_size> batch;
    const std::uint32_t* in_place = primitive.indices.words();
    const std::size_t total = primitive.element_count();
    for (std::size_t first = 0; first < total; first += batch.size()) {
        const std::size_t count = std::min(batch.size(), total - first);
        if (!in_place) primitive.read_indices(first, {batch.data(), count});
        visit(std::span<const std::uint32_t>(in_place ? in_place + first : batch.data(), count));
    }
}

}  // namespace drawcost::inline assets
