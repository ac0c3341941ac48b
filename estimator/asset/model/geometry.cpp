#include "estimator/asset/model/geometry.h"

#include <bit>
#include <cstring>
#include <glm/packing.hpp>
#include <numeric>
#include <type_traits>

namespace drawcost::inline assets {
namespace {

static_assert(std::endian::native == std::endian::little, "vertex data is read in place");

struct Half {
    std::uint16_t bits;
};

template <class Stored>
float to_float(Stored value, bool normalized) {
    if constexpr (std::is_same_v<Stored, Half>)
        return glm::unpackHalf2x16(value.bits).x;
    else if constexpr (std::is_floating_point_v<Stored>)
        return value;
    else if (normalized)
        return std::max(static_cast<float>(value) / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
    else
        return static_cast<float>(value);
}

template <class Stored>
void read_as(const AttributeView& view, std::size_t first, std::size_t width, std::span<float> out) {
    const std::size_t held = std::min<std::size_t>(width, view.format.count);
    const std::byte* element = view.element(first);
    for (std::size_t start = 0; start < out.size(); start += width, element += view.stride) {
        for (std::size_t lane = 0; lane < held; ++lane) {
            Stored value;
            std::memcpy(&value, element + lane * sizeof value, sizeof value);
            out[start + lane] = to_float(value, view.format.normalized);
        }
        for (std::size_t lane = held; lane < width; ++lane) out[start + lane] = lane == 3 ? 1.0F : 0.0F;
    }
}

template <class Stored>
void widen(const std::byte* from, std::span<std::uint32_t> out) {
    for (std::uint32_t& index : out) {
        Stored value;
        std::memcpy(&value, from, sizeof value);
        from += sizeof value;
        index = value;
    }
}

}  // namespace

std::string VertexFormat::name() const {
    const bool is_float = component == Component::float16 || component == Component::float32;
    const bool is_signed = component == Component::int8 || component == Component::int16;
    std::string kind = is_signed ? "i" : "u";
    if (normalized) kind = is_signed ? "snorm" : "unorm";
    if (is_float) kind = "f";
    return kind + std::to_string(size_of(component) * 8) + "x" + std::to_string(count);
}

glm::vec4 AttributeView::at(std::size_t index) const {
    std::array<float, 4> lanes{};
    read(index, lanes.size(), lanes);
    return {lanes[0], lanes[1], lanes[2], lanes[3]};
}

void AttributeView::read(std::size_t first, std::size_t width, std::span<float> out) const {
    if (format == VertexFormat{} && width == 3) {  // Positions, nearly always.
        for (std::size_t start = 0; start < out.size(); start += 3) std::memcpy(&out[start], element(first++), 12);
        return;
    }
    switch (format.component) {
        case Component::int8: read_as<std::int8_t>(*this, first, width, out); break;
        case Component::uint8: read_as<std::uint8_t>(*this, first, width, out); break;
        case Component::int16: read_as<std::int16_t>(*this, first, width, out); break;
        case Component::uint16: read_as<std::uint16_t>(*this, first, width, out); break;
        case Component::uint32: read_as<std::uint32_t>(*this, first, width, out); break;
        case Component::float16: read_as<Half>(*this, first, width, out); break;
        case Component::float32: read_as<float>(*this, first, width, out); break;
    }
}

const Attribute* Primitive::find(Semantic semantic, int set) const {
    for (const Attribute& attribute : attributes)
        if (attribute.semantic == semantic && attribute.set == set) return &attribute;
    return nullptr;
}

std::vector<AttributeView> Primitive::all_views() const {
    std::vector<AttributeView> views;
    views.reserve(attributes.size());
    for (const Attribute& attribute : attributes) views.push_back(attribute.view);
    for (const MorphTarget& target : targets)
        for (const Attribute& attribute : target.attributes) views.push_back(attribute.view);
    return views;
}

std::uint32_t Primitive::vertex_size() const {
    std::uint32_t size = 0;
    for (const Stream& stream : streams) size += stream.stride;
    return size;
}

std::uint32_t Primitive::position_stream_size() const {
    std::uint32_t size = 0;
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
        const auto places = [stream](const Attribute& attribute) {
            return attribute.stream == stream && attribute.places_vertex();
        };
        if (std::ranges::any_of(attributes, places)) size += streams[stream].stride;
    }
    return size;
}

std::uint32_t Primitive::triangle_count() const {
    if (topology == Topology::triangles) return element_count() / 3;
    if (topology == Topology::triangle_strip || topology == Topology::triangle_fan)
        return std::max(element_count(), 2U) - 2;
    return 0;
}

void Primitive::read_indices(std::size_t first, std::span<std::uint32_t> out) const {
    if (!indices.data)
        std::iota(out.begin(), out.end(), static_cast<std::uint32_t>(first));
    else if (indices.width == 1)
        widen<std::uint8_t>(indices.data + first, out);
    else if (indices.width == 2)
        widen<std::uint16_t>(indices.data + first * 2, out);
    else if (!out.empty())
        std::memcpy(out.data(), indices.data + first * 4, out.size_bytes());
}

void Primitive::read_triangles(std::size_t first, std::span<Triangle> out) const {
    if (topology == Topology::triangles) {
        read_indices(first * 3, {reinterpret_cast<std::uint32_t*>(out.data()), out.size() * 3});
        return;
    }
    for (Triangle& triangle : out) {
        read_indices(first, triangle);
        if (topology == Topology::triangle_fan)
            read_indices(0, {triangle.data(), 1});
        else if (first % 2 == 1)
            std::swap(triangle[1], triangle[2]);
        ++first;
    }
}

}  // namespace drawcost::inline assets
