#include <fmt/core.h>

#include <cstring>
#include <map>

#include "base/process/parallel.h"
#include "base/text/text.h"
#include "estimator/import/model/gltf/draco.h"
#include "estimator/import/model/gltf/gltf.h"
#include "estimator/import/model/gltf/gltf_claims.h"

namespace drawcost::inline importers {
namespace {

constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";

Attribute attribute_named(std::string_view name, const AttributeView& view) {
    constexpr std::array<std::string_view, 7> semantics{"POSITION", "NORMAL", "TANGENT", "TEXCOORD",
                                                        "COLOR",    "JOINTS", "WEIGHTS"};
    const std::string_view stem = name.substr(0, name.find('_'));
    Attribute attribute{.semantic = static_cast<Semantic>(std::ranges::find(semantics, stem) - semantics.begin()),
                        .name = std::string(name),
                        .view = view,
                        .shipped = view.format};
    if (stem.size() == name.size()) return attribute;
    const std::optional<int> set = to_number<int>(name.substr(stem.size() + 1));
    attribute.set = set.value_or(0);
    if (!set || attribute.semantic < Semantic::texcoord) attribute.semantic = Semantic::other;
    return attribute;
}

/// Attributes share a stream when they lie within one stride of each other in one buffer view.
void assign_streams(Primitive& primitive, const std::vector<Accessor>& sources) {
    std::vector<std::size_t> order(sources.size());
    for (std::size_t index = 0; index < order.size(); ++index) order[index] = index;
    std::ranges::sort(order, {}, [&](std::size_t index) {
        return std::tuple(sources[index].group, sources[index].stream.offset, index);
    });
    const Accessor* start = nullptr;
    for (const std::size_t index : order) {
        const Accessor& source = sources[index];
        if (!start || source.group != start->group || source.stream.stride != start->stream.stride ||
            source.stream.offset >= start->stream.offset + start->stream.stride) {
            start = &source;
            primitive.streams.push_back(source.stream);
        }
        primitive.attributes[index].stream = static_cast<std::uint32_t>(primitive.streams.size() - 1);
    }
}

template <class Index>
void find_range(IndexView& indices) {
    // Blocks of a fixed length let the compiler use vector instructions.
    constexpr std::size_t block = 64;
    Index least = std::numeric_limits<Index>::max();
    Index greatest = 0;
    std::array<Index, block> values{};
    for (std::size_t first = 0; first < indices.count; first += block) {
        const std::size_t count = std::min(block, indices.count - first);
        std::memcpy(values.data(), indices.data + first * sizeof(Index), count * sizeof(Index));
        if (count < block) std::fill(values.begin() + static_cast<std::ptrdiff_t>(count), values.end(), values[0]);
        for (const Index value : values) {
            least = std::min(least, value);
            greatest = std::max(greatest, value);
        }
    }
    indices.least = std::min(least, greatest);
    indices.greatest = greatest;
}

struct DecodedMesh {
    IndexView indices;
    std::map<std::string_view, Accessor> attributes;
};

class MeshReader {
public:
    MeshReader(GltfData& data, Scene& scene) : data_(&data), scene_(&scene), root_(data.root()) {}

    void read() {
        decode_all_draco();
        for (const JsonValue& json : root_["meshes"].items()) {
            Mesh mesh{name_of(json)};
            for (const JsonValue& primitive : json["primitives"].items())
                if (primitive["attributes"]["POSITION"]) mesh.primitives.push_back(read_primitive(primitive));
            scene_->meshes.push_back(std::move(mesh));
        }
    }

private:
    struct DracoJob {
        JsonValue primitive;
        FileData packed;
        std::vector<std::string_view> names;
        std::vector<DracoAttribute> attributes;
        std::uint64_t claimed_values = 0;
        DracoMesh mesh;
    };

    /// Primitives that share a compressed view share its decoded data.
    std::vector<DracoJob> find_draco_jobs() {
        std::vector<DracoJob> jobs;
        for (const JsonValue& mesh : root_["meshes"].items()) {
            for (const JsonValue& primitive : mesh["primitives"].items()) {
                const JsonValue extension = primitive["extensions"][draco_extension];
                if (!extension || !decoded_.try_emplace(draco_key(primitive)).second) continue;
                DracoJob job{primitive, data_->buffer_view(extension["bufferView"])};
                job.claimed_values = claimed_elements(primitive, root_);
                for (const JsonValue& id : attributes_of(extension["attributes"])) {
                    const JsonValue reference = primitive["attributes"][id.key()];
                    if (!reference || id.key().empty()) continue;
                    const JsonValue accessor = reference.item_of(root_["accessors"]);
                    job.claimed_values += accessor["count"].count(0);
                    job.names.push_back(id.key());
                    job.attributes.push_back({static_cast<std::uint32_t>(id.count()), format_of_accessor(accessor)});
                }
                jobs.push_back(std::move(job));
            }
        }
        return jobs;
    }

    static std::string draco_key(const JsonValue& primitive) {
        const JsonValue extension = primitive["extensions"][draco_extension];
        std::string key = std::to_string(extension["bufferView"].count());
        for (const JsonValue& id : extension["attributes"].members())
            key += fmt::format(" {}={}", id.key(), id.count());
        return key;
    }

    void decode_all_draco() {
        std::vector<DracoJob> jobs = find_draco_jobs();
        // A few at a time, so that the limit on decoded data is met soon after it is passed.
        constexpr std::size_t at_once = 16;
        for (std::size_t first = 0; first < jobs.size(); first += at_once) {
            const std::span<DracoJob> batch = std::span(jobs).subspan(first, std::min(at_once, jobs.size() - first));
            parallel_for_inputs(batch.size(), [&](std::size_t index) {
                DracoJob& job = batch[index];
                job.mesh = decode_draco(scene_->file, job.packed, job.attributes, job.claimed_values);
            });
            for (const DracoJob& job : batch) keep(job);
        }
    }

    void keep(const DracoJob& job) {
        data_->spend(job.mesh.memory->size(), job.primitive);
        scene_->storage.push_back(job.mesh.memory);
        const auto bytes_of = [](std::string_view text) { return reinterpret_cast<const std::byte*>(text.data()); };
        DecodedMesh& decoded = decoded_[draco_key(job.primitive)];
        decoded.indices = {bytes_of(job.mesh.indices), static_cast<std::uint32_t>(job.mesh.indices.size() / 4), 4};
        for (std::size_t index = 0; index < job.names.size(); ++index)
            decoded.attributes[job.names[index]] = data_->separate(bytes_of(job.mesh.attributes[index]),
                                                                   job.mesh.vertex_count, job.attributes[index].format);
    }

    Primitive read_primitive(const JsonValue& json) {
        Primitive primitive;
        if (json["mode"].count(4) >= topology_names.size()) json["mode"].fail("is not a primitive mode");
        primitive.topology = static_cast<Topology>(json["mode"].count(4));
        primitive.material = json["material"] ? json["material"].index_in(root_["materials"]) : default_material();

        const DecodedMesh* draco = json["extensions"][draco_extension] ? &decoded_.at(draco_key(json)) : nullptr;
        read_attributes(json["attributes"], draco, primitive);
        if (draco) {
            primitive.topology = Topology::triangles;
            primitive.indices = draco->indices;
            const JsonValue accessor = json["indices"];
            const std::uint32_t declared =
                accessor ? format_of_accessor(accessor.item_of(root_["accessors"])).size() : 2;
            primitive.indices.shipped_width = static_cast<std::uint8_t>(primitive.vertex_count > 0xFFFF ? 4 : declared);
        } else if (json["indices"]) {
            primitive.indices = read_indices(json["indices"]);
        }
        count(primitive.element_count(), json);
        if (primitive.indices.data) check_indices(json, primitive);
        count(primitive.end_vertex() - primitive.first_vertex(), json);

        for (const JsonValue& target : json["targets"].items()) {
            std::vector<Attribute>& attributes = primitive.targets.emplace_back().attributes;
            for (const JsonValue& reference : attributes_of(target))
                attributes.push_back(
                    attribute_named(reference.key(), sized(reference, data_->accessor(reference), primitive)));
        }
        return primitive;
    }

    [[nodiscard]] std::vector<JsonValue> attributes_of(const JsonValue& json) const {
        std::vector<JsonValue> references = json.members();
        const std::uint64_t most = data_->limits().attributes;
        if (references.size() > most) json.fail("has more than the limit of " + with_commas(most));
        return references;
    }

    void read_attributes(const JsonValue& json, const DecodedMesh* draco, Primitive& primitive) {
        std::vector<JsonValue> references = attributes_of(json);
        const auto position = std::ranges::find(references, "POSITION", &JsonValue::key);
        std::ranges::rotate(references.begin(), position, position + 1);
        std::vector<Accessor> sources;
        for (const JsonValue& reference : references) {
            const bool is_packed = draco != nullptr && draco->attributes.contains(reference.key());
            sources.push_back(is_packed ? draco->attributes.at(reference.key()) : data_->accessor(reference));
            if (sources.size() == 1) primitive.vertex_count = sources[0].view.count;
            primitive.attributes.push_back(
                attribute_named(reference.key(), sized(reference, sources.back(), primitive)));
        }
        assign_streams(primitive, sources);
    }

    static AttributeView sized(const JsonValue& reference, const Accessor& accessor, const Primitive& primitive) {
        if (accessor.view.count < primitive.vertex_count)
            reference.fail(fmt::format("has {} elements for {} vertices", accessor.view.count, primitive.vertex_count));
        AttributeView view = accessor.view;
        view.count = primitive.vertex_count;
        return view;
    }

    IndexView read_indices(const JsonValue& reference) {
        const AttributeView& view = data_->accessor(reference).view;
        if (view.format.count != 1 || view.format.component == Component::float32 || view.stride != view.format.size())
            reference.fail("should refer to tightly packed whole numbers");
        const auto width = static_cast<std::uint8_t>(view.stride);
        return {view.data, view.count, width, width};
    }

    static void check_indices(const JsonValue& json, Primitive& primitive) {
        IndexView& indices = primitive.indices;
        if (indices.width == 1) find_range<std::uint8_t>(indices);
        if (indices.width == 2) find_range<std::uint16_t>(indices);
        if (indices.width == 4) find_range<std::uint32_t>(indices);
        if (indices.count > 0 && indices.greatest >= primitive.vertex_count)
            json.fail(fmt::format("has the index {}, and only {} vertices", indices.greatest, primitive.vertex_count));
    }

    void count(std::uint64_t elements, const JsonValue& json) {
        elements_ += elements;
        hold_to(data_->limits().elements, "indices and vertices", static_cast<double>(elements_), json);
    }

    std::uint32_t default_material() {
        const std::uint32_t index = root_["materials"].size();
        if (scene_->materials.size() == index) scene_->materials.push_back({.name = "default"});
        return index;
    }

    GltfData* data_;
    Scene* scene_;
    JsonValue root_;
    std::map<std::string, DecodedMesh> decoded_;
    std::uint64_t elements_ = 0;
};

}  // namespace

void read_gltf_meshes(GltfData& data, Scene& scene) { MeshReader(data, scene).read(); }

}  // namespace drawcost::inline importers
