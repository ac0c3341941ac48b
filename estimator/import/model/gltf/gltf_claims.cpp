#include "estimator/import/model/gltf/gltf_claims.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <vector>

#include "estimator/import/model/gltf/gltf_data.h"

namespace drawcost::inline importers {
namespace {

/// Sums and products of these cannot overflow.
double claim(const JsonValue& count) { return static_cast<double>(count.count(0)); }

void refuse_much_decoding(const JsonValue& root, const ModelLimits& limits) {
    double bytes = 0;
    for (const JsonValue& view : root["bufferViews"].items()) {
        const JsonValue meshopt = meshopt_of(view);
        bytes += claim(meshopt["count"]) * claim(meshopt["byteStride"]);
        hold_to(limits.decoded, "decoded data", bytes, view);
    }
    // Those of Draco have no view either.
    for (const JsonValue& accessor : root["accessors"].items()) {
        if (accessor["bufferView"] && !accessor["sparse"]) continue;
        bytes += claim(accessor["count"]) * format_of_accessor(accessor).size();
        hold_to(limits.decoded, "decoded data", bytes, accessor);
    }
}

void refuse_many_images(const JsonValue& root, const ModelLimits& limits) {
    hold_to(limits.linked_files, "buffers and images", root["buffers"].size() + root["images"].size(), root);
    double bytes = 0;
    for (const JsonValue& image : root["images"].items()) {
        if (image["uri"] || !image["bufferView"]) continue;
        bytes += claim(image["bufferView"].item_of(root["bufferViews"])["byteLength"]);
        hold_to(limits.embedded_images, "embedded images", bytes, image);
    }
}

struct Load {
    double copies = 0;
    double morph_weights = 0;

    void operator+=(const Load& more) {
        copies += more.copies;
        morph_weights += more.morph_weights;
    }
};

Load own_load(const JsonValue& node, const JsonValue& root) {
    if (!node["mesh"]) return {1};
    const JsonValue mesh = node["mesh"].item_of(root["meshes"]);
    const double draws = std::max(mesh["primitives"].size(), 1U);
    const std::vector<JsonValue> instancing = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"].members();
    const double instances = instancing.empty() ? 0 : claim(instancing.front().item_of(root["accessors"])["count"]);
    return {1 + draws * (1 + instances), draws * (node["weights"] ? node : mesh)["weights"].size()};
}

}  // namespace

void hold_to(std::uint64_t limit, std::string_view what, double total, const JsonValue& json) {
    if (total > static_cast<double>(limit))
        json.fail(fmt::format("takes the model past the limit of {} {}", with_commas(limit), what));
}

void hold_to(Bytes limit, std::string_view what, double total, const JsonValue& json) {
    if (total > limit.real())
        json.fail(fmt::format("takes the model past the limit of {} of {}", to_text(limit), what));
}

std::uint64_t claimed_elements(const JsonValue& primitive, const JsonValue& root) {
    const JsonValue positions = primitive["attributes"]["POSITION"];
    if (!positions) return 0;
    return (primitive["indices"] ? primitive["indices"] : positions).item_of(root["accessors"])["count"].count(0);
}

void refuse_large_claims(const JsonValue& root, const ModelLimits& limits) {
    refuse_much_decoding(root, limits);
    refuse_many_images(root, limits);
    double elements = 0;
    for (const JsonValue& mesh : root["meshes"].items()) {
        for (const JsonValue& primitive : mesh["primitives"].items()) {
            elements += static_cast<double>(claimed_elements(primitive, root));
            hold_to(limits.elements, "indices and vertices", elements, primitive);
        }
    }
}

// A node has one parent, but a scene may list it many times, and any number of nodes may have it as a coarser level.
void refuse_large_scene(const JsonValue& root, std::span<const std::uint32_t> order,
                        std::span<const std::uint32_t> roots, const ModelLimits& limits) {
    const JsonValue nodes = root["nodes"];
    const auto add_listed = [&nodes](const JsonValue& list, const std::vector<Load>& loads, Load& sum) {
        for (const JsonValue& node : list.items()) sum += loads[node.index_in(nodes)];
    };
    std::vector<Load> trees(order.size());
    for (const std::uint32_t node : std::views::reverse(order)) {
        trees[node] = own_load(nodes.item(node), root);
        add_listed(nodes.item(node)["children"], trees, trees[node]);
    }
    std::vector<Load> coarser(order.size());
    for (const std::uint32_t node : std::views::reverse(order)) {
        add_listed(nodes.item(node)["extensions"]["MSFT_lod"]["ids"], trees, coarser[node]);
        add_listed(nodes.item(node)["children"], coarser, coarser[node]);
    }
    Load total;
    for (const std::uint32_t node : roots) {
        total += trees[node];
        total += coarser[node];
        hold_to(limits.copies, "nodes, draws and instances", total.copies, nodes.item(node));
        hold_to(limits.morph_weights, "morph weights", total.morph_weights, nodes.item(node));
    }
}

}  // namespace drawcost::inline importers
