#include "estimator/import/level/unity/saved_mesh.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/input_error.h"
#include "estimator/import/engine/unity/yaml.h"

namespace drawcost::unity {
namespace {

/// In the order of Unity's VertexAttributeFormat.
constexpr std::array<VertexFormat, 12> formats{{{Component::float32},
                                                {Component::float16},
                                                {Component::uint8, 1, true},
                                                {Component::int8, 1, true},
                                                {Component::uint16, 1, true},
                                                {Component::int16, 1, true},
                                                {Component::uint8},
                                                {Component::int8},
                                                {Component::uint16},
                                                {Component::int16},
                                                {Component::uint32},
                                                {Component::uint32}}};

std::string bytes_in(const Value& field) { return field.kind == Value::Kind::bytes ? field.text : bytes_of(field); }
std::uint32_t count_in(const Value& field) { return static_cast<std::uint32_t>(std::max(field.integer(), 0)); }

Attribute attribute_of(std::size_t channel, std::size_t channels) {
    // Before 2018 there were eight channels, with the tangent last.
    constexpr std::array<std::size_t, 8> from_old{0, 1, 3, 4, 5, 6, 7, 2};
    if (channels == from_old.size()) channel = from_old.at(channel);
    const std::array<Attribute, 4> first{{{Semantic::position, 0, "POSITION"},
                                          {Semantic::normal, 0, "NORMAL"},
                                          {Semantic::tangent, 0, "TANGENT"},
                                          {Semantic::color, 0, "COLOR_0"}}};
    if (channel < first.size()) return first.at(channel);
    if (channel < 12)
        return {Semantic::texcoord, static_cast<int>(channel - 4), fmt::format("TEXCOORD_{}", channel - 4)};
    return channel == 12 ? Attribute{Semantic::weights, 0, "WEIGHTS_0"} : Attribute{Semantic::joints, 0, "JOINTS_0"};
}

/// Unity's mesh compression is undone on loading, so it saves only disk.
std::vector<std::uint32_t> unpacked(const Value& list) {
    const std::string bytes = bytes_in(list["m_Data"]);
    const std::size_t bits = std::clamp(count_in(list["m_BitSize"]), 1U, 32U);
    std::vector<std::uint32_t> values(std::min<std::size_t>(count_in(list["m_NumItems"]), bytes.size() * 8 / bits));
    for (std::size_t bit = 0; bit < values.size() * bits; ++bit)
        values[bit / bits] |= (static_cast<unsigned>(static_cast<unsigned char>(bytes[bit / 8])) >> (bit % 8) & 1U)
                              << (bit % bits);
    return values;
}

Primitive compressed_vertices(const Value& packed, Storage& storage) {
    const Value& list = packed["m_Vertices"];
    const std::vector<std::uint32_t> steps = unpacked(list);
    const float step = list["m_Range"].real() / (std::exp2(list["m_BitSize"].real(1)) - 1);
    MeshData data;
    for (std::size_t i = 0; i + 2 < steps.size(); i += 3)
        data.positions.push_back(glm::vec3(steps[i], steps[i + 1], steps[i + 2]) * step + list["m_Start"].real());
    if (packed["m_Normals"]["m_NumItems"].flag()) data.normals.assign(data.positions.size(), {0, 1, 0});
    if (packed["m_UV"]["m_NumItems"].flag()) data.uvs.resize(data.positions.size());
    return make_primitive(std::move(data), storage);
}

Primitive plain_vertices(const Value& layout, std::string_view streamed, Storage& storage,
                         const SourceLocation& where) {
    const auto bytes = std::make_shared<const std::string>(
        streamed.empty() ? bytes_in(layout.either("_typelessdata", "m_DataSize")) : std::string(streamed));
    const auto buffer = static_cast<std::uint32_t>(storage.size());
    storage.push_back(bytes);
    Primitive all{.vertex_count = count_in(layout["m_VertexCount"])};
    const std::vector<Value>& channels = layout["m_Channels"].items;
    std::vector<std::uint32_t> offsets;
    for (std::size_t i = 0; i < std::min<std::size_t>(channels.size(), 14); ++i) {
        const auto count = static_cast<std::uint8_t>(count_in(channels[i]["dimension"]) & 15U);
        if (count == 0) continue;
        Attribute attribute = attribute_of(i, channels.size());
        attribute.shipped = formats.at(std::min<std::size_t>(count_in(channels[i]["format"]), formats.size() - 1));
        attribute.shipped.count = std::min<std::uint8_t>(count, 4);
        attribute.stream = std::min(count_in(channels[i]["stream"]), 3U);
        all.streams.resize(std::max<std::size_t>(all.streams.size(), attribute.stream + 1), {.buffer = buffer});
        std::uint32_t& stride = all.streams[attribute.stream].stride;
        stride =
            std::max(stride, offsets.emplace_back(count_in(channels[i]["offset"]) & 0xFFU) + attribute.shipped.size());
        all.attributes.push_back(std::move(attribute));
    }
    std::uint64_t end = 0;
    for (Stream& stream : all.streams) {
        stream.offset = (end + 15) / 16 * 16;
        end = stream.offset + (std::uint64_t{stream.stride} * all.vertex_count);
    }
    if (end > bytes->size()) throw InputError(where, "has a mesh whose vertices are cut off");
    for (std::size_t i = 0; i < all.attributes.size() && all.vertex_count > 0; ++i) {
        Attribute& attribute = all.attributes[i];
        const Stream& stream = all.streams[attribute.stream];
        attribute.view = {std::as_bytes(std::span(*bytes)).data() + stream.offset + offsets[i], all.vertex_count,
                          stream.stride, attribute.shipped};
    }
    return all;
}

std::vector<std::uint32_t> plain_indices(const Value& object, std::size_t width) {
    const std::string bytes = bytes_in(object["m_IndexBuffer"]);
    std::vector<std::uint32_t> indices(bytes.size() / width);
    for (std::size_t i = 0; i < indices.size(); ++i) std::memcpy(&indices[i], &bytes[i * width], width);
    return indices;
}

}  // namespace

Mesh read_saved_mesh(const Value& object, std::string_view streamed, Storage& storage, const SourceLocation& where) {
    const Value& packed = object["m_CompressedMesh"];
    const bool is_compressed = packed["m_Vertices"]["m_NumItems"].flag();
    const Primitive all = is_compressed ? compressed_vertices(packed, storage)
                                        : plain_vertices(object["m_VertexData"], streamed, storage, where);
    Mesh mesh{object["m_Name"].text};
    if (all.vertex_count == 0 || all.attributes.empty() || all.position().semantic != Semantic::position) return mesh;
    const std::uint8_t width = object["m_IndexFormat"].flag() ? 4 : 2;
    const std::vector<std::uint32_t> indices =
        is_compressed ? unpacked(packed["m_Triangles"]) : plain_indices(object, width);
    std::size_t taken = 0;
    for (const Value& part : object["m_SubMeshes"].items) {
        const std::size_t first = count_in(part["firstByte"]) / width;
        const std::size_t count = count_in(part["indexCount"]);
        taken += count;
        if (first + count > indices.size() || taken > 16 * indices.size())
            throw InputError(where, "has a mesh whose indices are cut off");
        const auto own = std::span(indices).subspan(first, count);
        std::vector<std::uint32_t> moved_on(own.begin(), own.end());
        for (std::uint32_t& index : moved_on) index += count_in(part["baseVertex"]);
        if (std::ranges::any_of(moved_on, [&](std::uint32_t index) { return index >= all.vertex_count; }))
            throw InputError(where, "has a mesh with an index past its vertices");
        if (count == 0) continue;
        Primitive& primitive = mesh.primitives.emplace_back(with_indices(all, std::move(moved_on), storage));
        primitive.indices.shipped_width = width;
        constexpr std::array by_number{Topology::triangles, Topology::triangle_strip, Topology::triangles,
                                       Topology::lines,     Topology::line_strip,     Topology::points};
        primitive.topology = by_number.at(std::min<std::size_t>(count_in(part["topology"]), by_number.size() - 1));
    }
    return mesh;
}

}  // namespace drawcost::unity
