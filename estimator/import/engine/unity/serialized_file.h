// The binary form of Unity's objects, which bundles, builds and build reports hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/byte_reader.h"
#include "estimator/import/engine/value.h"

namespace drawcost::unity {

[[nodiscard]] bool is_serialized_file(std::string_view bytes);

/// Unity's numbers for the classes that are read here.
enum class ClassId : std::int32_t {
    object = 0,
    texture_2d = 28,
    mesh = 43,
    shader = 48,
    compute_shader = 72,
    cubemap = 89,
    texture_3d = 117,
    terrain_data = 156,
    texture_2d_array = 187,
    cubemap_array = 188
};

class SerializedFile {
public:
    struct Entry {
        std::int64_t id = 0;
        ClassId class_id{};
        std::uint64_t offset = 0;
        std::uint32_t size = 0;
        std::size_t type = 0;
    };

    /// Reads its tables. The bytes must outlive this. Throws InputError.
    explicit SerializedFile(FileData file);

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] const std::vector<std::string>& external_guids() const { return external_guids_; }
    /// A 64-bit integer is text, which keeps every digit. Throws InputError.
    [[nodiscard]] Value read(const Entry& entry) const;

private:
    enum class Scalar : std::uint8_t { none, signed_integer, unsigned_integer, real };
    struct Field {
        std::string name;
        Scalar scalar = Scalar::none;
        std::uint8_t size = 0;
        bool is_array = false;
        bool is_text = false;
        bool is_aligned = false;
        bool ends_reading = false;  ///< Its layout is in another table, and nothing here needs it.
        std::vector<Field> children;
    };
    struct Type {
        ClassId class_id{};
        Field root;
    };
    class ObjectReader;

    void read_type(ByteReader& in);
    [[nodiscard]] Field read_tree(ByteReader& in) const;

    FileData file_;
    std::uint32_t version_ = 0;
    bool has_type_trees_ = false;
    std::vector<Type> types_;
    std::vector<Entry> entries_;
    std::vector<std::string> external_guids_;
};

}  // namespace drawcost::unity
