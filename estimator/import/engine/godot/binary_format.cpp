// The layout is that of Godot's core/io/resource_format_binary.cpp and file_access_compressed.cpp.
#include "estimator/import/engine/godot/binary_format.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <zstd.h>

#include "estimator/import/byte_reader.h"

namespace drawcost::godot {
namespace {

constexpr std::uint32_t most_unpacked_bytes = 1'000'000'000;

FileData unpacked(const FileData& file) {
    ByteReader in(file);
    constexpr std::uint32_t zstd_mode = 2;
    if (in.skip(4).u32() != zstd_mode)
        in.fail("is compressed in another way than Zstandard; save it again in Godot 4", ErrorKind::unsupported);
    const std::uint32_t block = in.u32();
    const std::uint32_t total = in.u32();
    if (block == 0 || total > most_unpacked_bytes) in.fail("is damaged, or unpacks past the limit of 1 GB");
    const std::uint32_t blocks = total / block + 1;
    ByteReader sizes = in;
    in.skip(std::uint64_t{blocks} * 4);
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    std::string bytes = "RSRC";
    for (std::uint32_t left = total; left > 0;) {
        const std::string_view packed = in.take(sizes.u32());
        const std::uint32_t size = std::min(left, block);
        if (ZSTD_getFrameContentSize(packed.data(), packed.size()) != size) in.fail("has a damaged block");
        bytes.resize(bytes.size() + size);
        if (ZSTD_decompressDCtx(context.get(), &bytes[bytes.size() - size], size, packed.data(), packed.size()) != size)
            in.fail("has a damaged block");
        left -= size;
    }
    return FileData::from_text(file.path, std::move(bytes));
}

/// Godot writes a UID in base 34, with the letters a to y and the digits 0 to 8.
std::string uid_text(std::uint64_t id) {
    if (id == std::numeric_limits<std::uint64_t>::max()) return {};
    std::string digits;
    for (; id != 0; id /= 34)
        digits.insert(digits.begin(), static_cast<char>(id % 34 < 25 ? 'a' + id % 34 : '0' + id % 34 - 25));
    return "uid://" + digits;
}

/// A variant that is only numbers.
struct Numbers {
    enum class Scalar : std::uint8_t { real, float32, float64, int32, int64 };
    std::uint32_t type;
    Scalar scalar;
    std::uint32_t count;
    bool is_array = false;
};
using enum Numbers::Scalar;
constexpr auto number_types = std::to_array<Numbers>({
    {2, int32, 1},          {3, int32, 1},       {4, real, 1},           {10, real, 2},       {11, real, 4},
    {12, real, 3},          {13, real, 4},       {14, real, 4},          {15, real, 6},       {16, real, 9},
    {17, real, 12},         {18, real, 6},       {20, float32, 4},       {23, int32, 1},      {32, int32, 1, true},
    {33, float32, 1, true}, {35, real, 3, true}, {36, float32, 4, true}, {37, real, 2, true}, {40, int64, 1},
    {41, float64, 1},       {45, int32, 2},      {46, int32, 4},         {47, int32, 3},      {48, int64, 1, true},
    {49, float64, 1, true}, {50, real, 4},       {51, int32, 4},         {52, real, 16},      {53, real, 4, true},
});

class Reader {
public:
    /// The offsets of a compressed file leave out its signature.
    Reader(const FileData& file, std::uint64_t origin) : in_(file), origin_(origin), result_{.path = file.path} {}

    ResourceFile read(ResourceParts parts) && {
        read_header();
        if (parts == ResourceParts::links) return std::move(result_);
        std::vector<std::uint64_t> offsets;
        for (std::uint32_t left = in_.u32(); left > 0; --left) {
            text();
            offsets.push_back(in_.u64());
        }
        if (offsets.empty()) in_.fail("holds no resource");
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            if (offsets[i] + origin_ < in_.position()) in_.fail("has resources that overlap");
            in_.seek(offsets[i] + origin_);
            Resource resource{text(), i + 1 == offsets.size() ? "" : std::to_string(i)};
            for (std::uint32_t left = in_.u32(); left > 0; --left) {
                std::string key = name();
                resource.properties.add(std::move(key), value(0));
            }
            result_.resources.push_back(std::move(resource));
        }
        if (result_.resources.back().type == "PackedScene") read_nodes(result_.resources.back().properties["_bundled"]);
        return std::move(result_);
    }

private:
    void read_header() {
        if (in_.skip(4).u32() != 0) in_.fail("was saved big-endian, which is not read", ErrorKind::unsupported);
        result_.major_version = static_cast<int>(std::min(in_.skip(4).u32(), 99U));
        constexpr std::uint32_t newest_format = 6;
        if (in_.skip(4).u32() > newest_format || result_.major_version != 4)
            in_.fail("is a binary resource of another version than Godot 4", ErrorKind::unsupported);
        text();
        const std::uint32_t flags = in_.skip(8).u32();
        const bool has_uids = (flags & 2U) != 0;
        has_doubles_ = (flags & 4U) != 0;
        if (const std::uint64_t uid = in_.u64(); has_uids) result_.uid = uid_text(uid);
        if ((flags & 8U) != 0) text();
        constexpr std::uint64_t reserved_bytes = 44;
        for (std::uint32_t left = in_.skip(reserved_bytes).u32(); left > 0; --left) names_.push_back(text());
        for (std::uint32_t left = in_.u32(); left > 0; --left) {
            text();
            Value& external = result_.externals.emplace_back(Value::of_text(text(), Value::Kind::reference));
            if (std::string uid = has_uids ? uid_text(in_.u64()) : ""; !uid.empty()) external.keys = {std::move(uid)};
        }
    }

    std::string text_of_size(std::uint32_t size) {
        const std::string_view bytes = in_.take(size);
        return std::string(bytes.substr(0, bytes.find('\0')));
    }
    std::string text() { return text_of_size(in_.u32()); }

    std::string name() {
        constexpr std::uint32_t is_inline = 0x8000'0000;
        const std::uint32_t index = in_.u32();
        if ((index & is_inline) != 0) return text_of_size(index & ~is_inline);
        if (index >= names_.size()) in_.fail("names a property that it lacks");
        return names_[index];
    }

    double scalar(Numbers::Scalar kind) {
        if (kind == int32) return static_cast<std::int32_t>(in_.u32());
        if (kind == int64) return static_cast<double>(static_cast<std::int64_t>(in_.u64()));
        return kind == float64 || (kind == real && has_doubles_) ? std::bit_cast<double>(in_.u64())
                                                                 : std::bit_cast<float>(in_.u32());
    }

    Value numbers(const Numbers& type) {
        if (type.count == 1 && !type.is_array) return Value::of_number(scalar(type.scalar));
        Value result{.kind = Value::Kind::numbers};
        for (std::uint64_t left = std::uint64_t{type.is_array ? in_.u32() : 1} * type.count; left > 0; --left)
            result.numbers.push_back(scalar(type.scalar));
        return result;
    }

    Value node_path() {
        const std::uint32_t names = in_.u16();
        const std::uint32_t subnames = in_.u16() & 0x7FFFU;
        Value path = Value::of_text("");
        for (std::uint32_t i = 0; i < names + subnames; ++i) {
            if (i > 0 || names == 0) path.text += i >= names ? ':' : '/';
            path.text += name();
        }
        return path;
    }

    Value object() {
        const std::uint32_t place = in_.u32();
        if (place == 0) return {};
        if (place == 2) return Value::of_text("::" + std::to_string(in_.u32()), Value::Kind::reference);
        if (place == 1) {
            text();
            return Value::of_text(text(), Value::Kind::reference);
        }
        const std::uint32_t index = in_.u32();
        if (index >= result_.externals.size()) in_.fail("names a file that it does not list");
        return result_.externals[index];
    }

    Value collection(std::uint32_t type, int depth) {
        constexpr std::uint32_t dictionary = 26;
        constexpr std::uint32_t strings = 34;
        Value result{.kind = type == dictionary ? Value::Kind::map : Value::Kind::list};
        for (std::uint32_t left = in_.u32() & 0x7FFF'FFFFU; left > 0; --left) {
            if (type == dictionary) result.keys.push_back(value(depth).text);
            result.items.push_back(type == strings ? Value::of_text(text()) : value(depth));
        }
        return result;
    }

    Value value(int depth) {
        if (depth > max_value_depth) in_.fail(fmt::format("nests values past the limit of {}", max_value_depth));
        const std::uint32_t type = in_.u32();
        if (const auto* found = std::ranges::find(number_types, type, &Numbers::type); found != number_types.end())
            return numbers(*found);
        switch (type) {
            case 1:
            case 42:
            case 43: return {};  // Nil, a callable and a signal.
            case 5:
            case 44: return Value::of_text(text());
            case 22: return node_path();
            case 24: return object();
            case 26:
            case 30:
            case 34: return collection(type, depth + 1);
            case 31: {
                Value bytes = Value::of_text(std::string(in_.take(in_.u32())), Value::Kind::bytes);
                in_.skip((4 - bytes.text.size() % 4) % 4);
                return bytes;
            }
            default: in_.fail(fmt::format("has a value of the unknown type {}", type));
        }
    }

    void read_nodes(const Value& bundle) {
        constexpr std::uint32_t index_mask = (1U << 24U) - 1;
        constexpr std::uint32_t name_mask = (1U << 18U) - 1;
        constexpr std::uint32_t is_path = 1U << 30U;
        const std::vector<double>& words = bundle["nodes"].numbers;
        std::size_t at = 0;
        const auto next = [&] {
            if (at == words.size()) in_.fail("has a damaged list of nodes");
            return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmax(std::fmin(words[at++], 4e9), -1)));
        };
        constexpr std::uint32_t none = 0x7FFF'FFFF;
        std::vector<std::string> paths;
        for (int left = bundle["node_count"].integer(); left > 0; --left) {
            SceneNode node;
            if (const std::uint32_t parent = next(); parent < none)
                node.parent = (parent & is_path) != 0 || parent >= paths.size()
                                  ? bundle["node_paths"].item(parent & index_mask).text
                                  : paths[parent];
            if (node.parent && node.parent->starts_with("./")) node.parent->erase(0, 2);
            next();
            node.type = bundle["names"].item(next()).text;
            node.name = bundle["names"].item(next() & name_mask).text;
            if (const std::uint32_t instance = next(); instance < none)
                node.instance = bundle["variants"].item(instance & index_mask);
            for (std::uint32_t properties = next(); properties > 0; --properties) {
                std::string key = bundle["names"].item(next() & (is_path - 1)).text;
                node.properties.add(std::move(key), bundle["variants"].item(next()));
            }
            for (std::uint32_t groups = next(); groups > 0; --groups) next();
            paths.push_back(node.parent && *node.parent != "." ? *node.parent + '/' + node.name : node.name);
            if (!node.parent) paths.back() = ".";
            result_.nodes.push_back(std::move(node));
        }
    }

    ByteReader in_;
    std::uint64_t origin_;
    ResourceFile result_;
    std::vector<std::string> names_;
    bool has_doubles_ = false;
};

}  // namespace

ResourceFile read_binary_resource(const FileData& file, ResourceParts parts) {
    if (file.text().starts_with("RSRC")) return Reader(file, 0).read(parts);
    const FileData plain = unpacked(file);
    return Reader(plain, 4).read(parts);
}

}  // namespace drawcost::godot
