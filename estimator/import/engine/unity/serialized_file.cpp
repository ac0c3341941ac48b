#include "estimator/import/engine/unity/serialized_file.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "base/text/names.h"

namespace drawcost::unity {
namespace {

// Unity 2017 to Unity 6.6.
constexpr std::uint32_t oldest_version = 17;
constexpr std::uint32_t newest_version = 22;

/// A type tree names these by their offsets in a table that is built into Unity.
constexpr std::string_view common_names =
    "AABB|AnimationClip|AnimationCurve|AnimationState|Array|Base|BitField|bitset|bool|char|ColorRGBA|Component|data|"
    "deque|"
    "double|dynamic_array|FastPropertyName|first|float|Font|GameObject|Generic Mono|GradientNEW|GUID|GUIStyle|int|list|"
    "long "
    "long|map|Matrix4x4f|MdFour|MonoBehaviour|MonoScript|m_ByteSize|m_Curve|m_EditorClassIdentifier|m_EditorHideFlags|"
    "m_Enabled|m_ExtensionPtr|m_GameObject|m_Index|m_IsArray|m_IsStatic|m_MetaFlag|m_Name|m_ObjectHideFlags|m_"
    "PrefabInternal|"
    "m_PrefabParentObject|m_Script|m_StaticEditorFlags|m_Type|m_Version|Object|pair|PPtr<Component>|PPtr<GameObject>|"
    "PPtr<Material>|PPtr<MonoBehaviour>|PPtr<MonoScript>|PPtr<Object>|PPtr<Prefab>|PPtr<Sprite>|PPtr<TextAsset>|PPtr<"
    "Texture>|"
    "PPtr<Texture2D>|PPtr<Transform>|Prefab|Quaternionf|Rectf|RectInt|RectOffset|second|set|short|size|SInt16|SInt32|"
    "SInt64|"
    "SInt8|staticvector|string|TextAsset|TextMesh|Texture|Texture2D|Transform|TypelessData|UInt16|UInt32|UInt64|UInt8|"
    "unsigned int|unsigned long long|unsigned "
    "short|vector|Vector2f|Vector3f|Vector4f|m_ScriptingClassIdentifier|Gradient|"
    "Type*|int2_storage|int3_storage|BoundsInt|m_CorrespondingSourceObject|m_PrefabInstance|m_PrefabAsset|FileSize|"
    "Hash128|"
    "RenderingLayerMask|fixed_array|EntityId|";

std::string_view name_at(std::uint32_t offset, std::string_view own) {
    constexpr std::uint32_t is_common = 0x8000'0000;
    const bool common = (offset & is_common) != 0;
    std::string_view names = common ? common_names : own;
    names.remove_prefix(std::min<std::size_t>(offset & ~is_common, names.size()));
    return names.substr(0, names.find(common ? '|' : '\0'));
}

void align(ByteReader& in) { in.skip(std::min((4 - in.position() % 4) % 4, in.left())); }

}  // namespace

bool is_serialized_file(std::string_view bytes) {
    constexpr std::size_t header_size = 20;
    return bytes.size() > header_size && bytes.substr(8, 3) == std::string_view("\0\0\0", 3) && bytes[11] >= 9 &&
           bytes[11] < 64 && bytes.substr(16, 4) == std::string_view("\0\0\0\0", 4);
}

SerializedFile::SerializedFile(FileData file) : file_(std::move(file)) {
    ByteReader in(file_);
    in.big_endian = true;
    version_ = in.skip(8).u32();
    if (version_ < oldest_version || version_ > newest_version)
        in.fail(fmt::format("has objects in Unity's format {}, and drawcost reads {} to {}", version_, oldest_version,
                            newest_version),
                ErrorKind::unsupported);
    const bool is_large = version_ >= 22;
    std::uint64_t start = in.u32();
    if (in.u8() != 0) in.fail("has big-endian objects, which are not read", ErrorKind::unsupported);
    in.skip(3);
    if (is_large) start = in.skip(12).u64();
    in.skip(is_large ? 8 : 0).big_endian = false;
    in.take_until('\0');  // The editor's version.
    has_type_trees_ = in.skip(4).u8() != 0;
    for (std::uint32_t left = in.u32(); left > 0; --left) read_type(in);

    const std::uint64_t size = file_.bytes.size();
    std::uint64_t held = 0;
    for (std::uint32_t left = in.u32(); left > 0; --left) {
        align(in);
        Entry entry{.id = static_cast<std::int64_t>(in.u64())};
        entry.offset = std::min(in.number(is_large ? 8 : 4), size + 1) + std::min(start, size + 1);
        entry.size = in.u32();
        entry.type = in.u32();
        held += entry.size;
        if (entry.type >= types_.size() || entry.offset + entry.size > size || held > size)
            in.fail("is cut off, or its table of objects is damaged");
        entry.class_id = types_[entry.type].class_id;
        entries_.push_back(entry);
    }
    for (std::uint32_t left = in.u32(); left > 0; --left) align(in.skip(12));
    for (std::uint32_t left = in.u32(); left > 0; --left) {
        in.take_until('\0');
        std::string& guid = external_guids_.emplace_back();
        for (const char letter : in.take(16)) {
            const auto byte = static_cast<unsigned char>(letter);
            guid += fmt::format("{:x}{:x}", byte & 15U, byte >> 4U);
        }
        in.skip(4).take_until('\0');
    }
}

void SerializedFile::read_type(ByteReader& in) {
    constexpr std::uint32_t script = 114;
    const std::uint32_t class_id = in.u32();
    in.skip(3 + (class_id == script ? 32 : 16));
    types_.push_back({static_cast<ClassId>(class_id), has_type_trees_ ? read_tree(in) : Field()});
    if (has_type_trees_ && version_ >= 21) in.skip(std::uint64_t{in.u32()} * 4);
}

SerializedFile::Field SerializedFile::read_tree(ByteReader& in) const {
    const std::uint32_t count = in.u32();
    const std::uint32_t names_size = in.u32();
    const std::uint64_t extra = version_ >= 19 ? 8 : 0;
    ByteReader nodes = in;
    const std::string_view names = in.skip(count * (24 + extra)).take(names_size);
    Field top;
    std::vector<Field*> open{&top};
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint32_t level = nodes.skip(2).u8();
        if (level >= open.size() || level > max_value_depth) in.fail("has a damaged type tree");
        open.resize(level + 1);
        Field& field = *open.emplace_back(&open[level]->children.emplace_back());
        field.is_array = (nodes.u8() & 1U) != 0;
        const std::string type = fmt::format("|{}|", name_at(nodes.u32(), names));
        field.name = name_at(nodes.u32(), names).substr(0, 256);
        field.size = static_cast<std::uint8_t>(nodes.u32());
        field.is_aligned = (nodes.skip(4).u32() & 0x4000U) != 0;
        nodes.skip(extra);
        const auto is_among = [&](std::string_view list) { return list.find(type) != std::string_view::npos; };
        field.is_text = type == "|string|";
        field.ends_reading = type == "|ManagedReferencesRegistry|";
        if (is_among("|float|double|")) field.scalar = Scalar::real;
        if (is_among("|SInt8|SInt16|short|SInt32|int|SInt64|long long|")) field.scalar = Scalar::signed_integer;
        if (is_among(
                "|bool|char|UInt8|UInt16|unsigned short|UInt32|unsigned int|Type*|UInt64|unsigned long long|FileSize|"))
            field.scalar = Scalar::unsigned_integer;
        if (field.scalar != Scalar::none && (!std::has_single_bit(field.size) || field.size > 8))
            in.fail("has a damaged type tree");
    }
    return top.children.empty() ? Field() : std::move(top.children.front());
}

class SerializedFile::ObjectReader {
public:
    /// Fields of no size could make any number of values of a few bytes.
    explicit ObjectReader(const FileData& bytes) : in_(bytes), values_left_(4 * bytes.bytes.size() + 10'000) {}

    Value read(const Field& field) {
        if (values_left_-- == 0) in_.fail("has a damaged object");
        has_ended_ = has_ended_ || field.ends_reading;
        if (has_ended_) return {};
        Value value = unaligned(field);
        if (field.is_text) value.kind = Value::Kind::text;
        if (field.is_aligned) align(in_);
        return value;
    }

private:
    double number(const Field& field) {
        const std::uint64_t bits = in_.number(field.size);
        if (field.scalar == Scalar::real)
            return field.size == 8 ? std::bit_cast<double>(bits)
                                   : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        const std::uint64_t sign =
            field.scalar == Scalar::signed_integer ? std::uint64_t{1} << (8U * field.size - 1) : 0;
        return static_cast<double>(static_cast<std::int64_t>((bits ^ sign) - sign));
    }

    static bool is_long(const Field& field) { return field.size == 8 && field.scalar != Scalar::real; }

    Value array(const Field& element) {
        const std::uint32_t count = in_.u32();
        if (element.scalar == Scalar::unsigned_integer && element.size == 1)
            return Value::of_text(std::string(in_.take(count)), Value::Kind::bytes);
        if (count > in_.left()) in_.fail("has a damaged object");
        const bool is_plain = element.scalar != Scalar::none && !is_long(element);
        Value result{.kind = is_plain ? Value::Kind::numbers : Value::Kind::list};
        for (std::uint32_t i = 0; i < count; ++i) {
            if (is_plain)
                result.numbers.push_back(number(element));
            else
                result.items.push_back(read(element));
        }
        return result;
    }

    Value unaligned(const Field& field) {
        if (field.scalar != Scalar::none && !is_long(field)) return Value::of_number(number(field));
        if (field.scalar == Scalar::signed_integer)
            return Value::of_text(std::to_string(static_cast<std::int64_t>(in_.u64())));
        if (field.scalar == Scalar::unsigned_integer) return Value::of_text(std::to_string(in_.u64()));
        if (field.is_array && field.children.size() == 2) return array(field.children[1]);
        if (field.children.size() == 1 && field.children.front().is_array) return read(field.children.front());
        Value result{.kind = Value::Kind::map};
        result.keys.reserve(field.children.size());
        result.items.reserve(field.children.size());
        for (const Field& child : field.children) result.add(child.name, read(child));
        return result;
    }

    ByteReader in_;
    std::size_t values_left_;
    bool has_ended_ = false;
};

Value SerializedFile::read(const Entry& entry) const {
    if (!has_type_trees_)
        throw InputError(
            {file_.path},
            "has no type trees; build it without DisableWriteTypeTree, or a player with ForceAlwaysWriteTypeTrees",
            ErrorKind::unsupported);
    const FileData bytes{file_.path, file_.bytes.subspan(entry.offset, entry.size)};
    return ObjectReader(bytes).read(types_[entry.type].root);
}

}  // namespace drawcost::unity
