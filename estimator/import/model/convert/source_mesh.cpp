#include "estimator/import/model/convert/source_mesh.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "estimator/asset/model/equal_vertices.h"

namespace drawcost::inline importers {
namespace {

constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();

void add_views(std::span<const Column> columns, std::uint32_t count, std::vector<AttributeView>& views) {
    for (const Column& each : columns) views.push_back({each.bytes.data(), count, each.format.size(), each.format});
}

/// For each element, the first that equals it in every view.
std::vector<std::uint32_t> firsts_of(std::span<const AttributeView> views) {
    std::vector<std::uint32_t> firsts(views[0].count);
    std::iota(firsts.begin(), firsts.end(), 0);
    find_equal_vertices(views, [&firsts](std::uint32_t index, std::uint32_t first) { firsts[index] = first; });
    return firsts;
}

/// Control points are compared first, so that morph targets are never spread over unwelded vertices.
std::vector<std::uint32_t> weld(const SourceMesh& mesh) {
    std::vector<AttributeView> views;
    add_views(mesh.skin, mesh.point_count, views);
    for (const std::vector<Column>& target : mesh.targets) add_views(target, mesh.point_count, views);
    std::vector<Column> motion;
    if (!views.empty()) {
        const std::vector<std::uint32_t> alike = firsts_of(views);
        motion.push_back(make_column("", {Component::uint32, 1}, mesh.vertex_count,
                                     [&](std::size_t vertex) { return alike[mesh.points[vertex]]; }));
    }
    views.clear();
    add_views(mesh.columns, mesh.vertex_count, views);
    add_views(motion, mesh.vertex_count, views);
    return firsts_of(views);
}

void add_accessors(GlbWriter& glb, std::span<const Column> columns, std::span<const std::uint32_t> kept,
                   JsonMembers& attributes) {
    for (const Column& each : columns) {
        const std::size_t size = each.format.size();
        std::vector<std::byte> bytes(kept.size() * size);
        for (std::size_t place = 0; place < kept.size(); ++place)
            std::memcpy(&bytes[place * size], &each.bytes[kept[place] * size], size);
        attributes[each.name] = glb.add_accessor(bytes, each.format);
    }
}

/// Keeps the vertices that `indices` use, in their order in the file. `places` is all unused, before and after.
JsonMembers primitive(GlbWriter& glb, const SourceMesh& mesh, const std::vector<std::uint32_t>& firsts,
                      std::vector<std::uint32_t>& places, std::vector<std::uint32_t> indices) {
    std::vector<std::uint32_t> kept;
    for (std::uint32_t& index : indices) {
        index = firsts.at(index);
        if (std::exchange(places[index], 0) == unused) kept.push_back(index);
    }
    if (!std::ranges::is_sorted(kept)) std::ranges::sort(kept);
    for (std::uint32_t place = 0; place < kept.size(); ++place) places[kept[place]] = place;
    for (std::uint32_t& index : indices) index = places[index];

    JsonMembers attributes;
    add_accessors(glb, mesh.columns, kept, attributes);
    for (std::uint32_t& vertex : kept) {
        places[vertex] = unused;
        vertex = mesh.points[vertex];
    }
    add_accessors(glb, mesh.skin, kept, attributes);
    std::vector<std::string> targets;
    for (const std::vector<Column>& target : mesh.targets) {
        JsonMembers offsets;
        add_accessors(glb, target, kept, offsets);
        targets.push_back(json_object(offsets));
    }
    return {{"attributes", json_object(attributes)},
            {"targets", json_array(targets)},
            {"indices", glb.add_accessor(std::as_bytes(std::span(indices)), {Component::uint32, 1})}};
}

}  // namespace

void SourceMesh::set_skin(std::vector<std::vector<Influence>> influences, std::size_t joints) {
    std::size_t most = 0;
    for (std::vector<Influence>& list : influences) {
        std::ranges::sort(list, std::greater());
        most = std::max(most, list.size());
    }

    constexpr std::size_t max_sets = 8;
    for (std::size_t set = 0; set < max_sets && set * 4 < most; ++set) {
        const auto add = [&]<class Number>(const char* name, Component component, Number /*type*/, auto member) {
            const auto four = [&](std::size_t point) {
                std::array<Number, 4> values{};
                for (std::size_t index = set * 4; index < std::min(set * 4 + 4, influences[point].size()); ++index)
                    values[index % 4] = static_cast<Number>(influences[point][index].*member);
                return values;
            };
            skin.push_back(make_column(name + std::to_string(set), {component, 4}, influences.size(), four));
        };
        if (joints <= 256)
            add("JOINTS_", Component::uint8, std::uint8_t{}, &Influence::second);
        else
            add("JOINTS_", Component::uint16, std::uint16_t{}, &Influence::second);
        add("WEIGHTS_", Component::float32, float{}, &Influence::first);
    }
}

std::vector<std::vector<JsonMembers>> add_primitives(GlbWriter& glb, const SourceMesh& mesh) {
    constexpr std::array modes{"0", "1", "4"};
    const std::vector<std::uint32_t> firsts = weld(mesh);
    std::vector<std::uint32_t> places(firsts.size(), unused);
    std::vector<std::vector<JsonMembers>> parts;
    for (const SourceMesh::Part& part : mesh.parts) {
        std::vector<JsonMembers>& primitives = parts.emplace_back();
        for (std::size_t kind = 0; kind < modes.size(); ++kind)
            if (!part[kind].empty())
                primitives.emplace_back(primitive(glb, mesh, firsts, places, part[kind]))["mode"] = modes[kind];
    }
    return parts;
}

}  // namespace drawcost::inline importers
