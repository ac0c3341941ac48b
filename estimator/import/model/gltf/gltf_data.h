#pragma once

// A glTF file's bytes: its JSON, buffers, buffer views and accessors.

#include <optional>

#include "base/json/json_document.h"
#include "estimator/asset/model/scene.h"
#include "estimator/import/model/model_limits.h"

namespace drawcost::inline importers {

/// Elements, and the GPU buffer that they are uploaded in.
struct Accessor {
    AttributeView view;
    Stream stream;
    /// Attributes can only be interleaved when this is the same.
    std::uint64_t group = 0;
};

/// Loads and decodes what is asked for, once, into the scene's storage. Its errors name the model.
class GltfData {
public:
    GltfData(const FileData& file, const FileSource& files, const ModelLimits& limits, Scene& scene);

    [[nodiscard]] JsonValue root() const { return document_.root(); }
    [[nodiscard]] const FileSource& files() const { return *files_; }
    [[nodiscard]] const ModelLimits& limits() const { return limits_; }

    /// Each takes the JSON number that refers to what it gives.
    [[nodiscard]] const Accessor& accessor(const JsonValue& reference);
    [[nodiscard]] FileData buffer_view(const JsonValue& reference);
    /// The content of a data URI, with an empty path, or of the file that a URI names. `kind` is what errors call it.
    [[nodiscard]] FileData load_uri(std::string_view uri, std::string_view kind);
    /// Reads every buffer that is not a mere fallback, so that a missing or cut-off one never passes.
    void load_buffers();

    /// Gives decoded elements a GPU buffer of their own. `data` must be in the scene's storage.
    [[nodiscard]] Accessor separate(const std::byte* data, std::uint32_t count, VertexFormat format);
    /// Counts decoded bytes against the limit for one model.
    void spend(std::uint64_t bytes, const JsonValue& on);

private:
    struct Chunks {
        std::string_view json;
        std::optional<FileData> binary;
        bool is_glb = false;
    };
    struct View {
        std::span<const std::byte> bytes;
        std::uint32_t buffer = 0;
        std::uint64_t offset = 0;
        std::shared_ptr<const void> owner;
    };

    [[nodiscard]] static Chunks split(const FileData& file);
    [[nodiscard]] std::uint32_t element_count(const JsonValue& count) const;
    [[nodiscard]] const FileData& buffer(std::uint32_t index);
    [[nodiscard]] const View& view(const JsonValue& reference);
    [[nodiscard]] View slice(const JsonValue& range);
    [[nodiscard]] View decompress(const JsonValue& meshopt);
    [[nodiscard]] Accessor stored(const JsonValue& json, std::uint32_t count, VertexFormat format);
    [[nodiscard]] Accessor filled_in(const JsonValue& json, std::uint32_t count, VertexFormat format);
    [[nodiscard]] std::shared_ptr<std::vector<std::byte>> allocate(std::uint64_t bytes, const JsonValue& on);

    const FileSource* files_;
    ModelLimits limits_;
    Scene* scene_;
    Chunks chunks_;
    JsonDocument document_;
    std::vector<std::optional<FileData>> buffers_;
    std::vector<std::optional<View>> views_;
    std::vector<std::optional<Accessor>> accessors_;
    std::uint32_t gpu_buffers_ = 0;
    std::uint64_t decoded_bytes_ = 0;
};

[[nodiscard]] VertexFormat format_of_accessor(const JsonValue& accessor);
/// The compression of a buffer or a buffer view, under either of its names.
[[nodiscard]] JsonValue meshopt_of(const JsonValue& owner);
/// Names are a courtesy, so one that is not a string is left out, and a very long one loses its middle.
[[nodiscard]] std::string name_of(const JsonValue& object);

}  // namespace drawcost::inline importers
