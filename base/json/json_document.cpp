#include "base/json/json_document.h"

#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text/text.h"
#include "base/units.h"

namespace drawcost::inline base {
namespace {

using Kind = JsonNode::Kind;

constexpr std::size_t max_depth = 200;
constexpr std::size_t max_values = 20'000'000;
/// Of an object whose members are looked up by name, each time from the first.
constexpr std::size_t max_members = 256;
constexpr Bytes max_text{1'000'000'000};

// NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method): RapidJSON's interface
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
    TreeBuilder(const rapidjson::InsituStringStream& stream, std::deque<std::vector<JsonNode>>& blocks)
        : stream_(&stream), blocks_(&blocks) {}

    bool Null() { return add({}); }
    bool Bool(bool value) { return add({.number = value ? 1.0 : 0.0, .kind = Kind::boolean}); }
    bool Double(double value) { return add({.number = value, .kind = Kind::number}); }
    bool Int(int value) { return Double(value); }
    bool Uint(unsigned value) { return Double(value); }
    bool Int64(std::int64_t value) { return Double(static_cast<double>(value)); }
    bool Uint64(std::uint64_t value) { return Double(static_cast<double>(value)); }
    bool String(const char* text, unsigned size, bool /*copy*/) {
        return add({.text_data = text, .size = size, .kind = Kind::text});
    }
    bool Key(const char* text, unsigned size, bool /*copy*/) {
        key_ = {text, size};
        return true;
    }
    bool StartObject() { return add({.kind = Kind::object}) && ++depth_ <= max_depth; }
    bool StartArray() { return add({.kind = Kind::array}) && ++depth_ <= max_depth; }
    bool EndObject(unsigned count) { return EndArray(count); }
    bool EndArray(unsigned count) {
        if (blocks_->empty() || blocks_->back().capacity() - blocks_->back().size() < count)
            blocks_->emplace_back().reserve(std::max(count, 512U));
        std::vector<JsonNode>& block = blocks_->back();
        block.insert(block.end(), open_.end() - count, open_.end());
        open_.resize(open_.size() - count);
        open_.back().first_child = std::span(block).last(count).data();
        open_.back().size = count;
        --depth_;
        return true;
    }

    [[nodiscard]] const JsonNode& root() const { return open_.front(); }

private:
    bool add(JsonNode node) {
        node.key_data = key_.data();
        node.key_size = static_cast<std::uint32_t>(key_.size());
        key_ = {};
        node.offset = static_cast<std::uint32_t>(stream_->src_ - stream_->head_);
        open_.push_back(node);
        return true;
    }

    const rapidjson::InsituStringStream* stream_;
    std::deque<std::vector<JsonNode>>* blocks_;
    std::deque<JsonNode> open_;  ///< The containers that are not closed yet, each followed by its children so far.
    std::string_view key_;
    std::size_t depth_ = 0;
};
// NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

/// By the marks that come before values, without parsing. Those in strings count too.
bool has_too_many_values(std::string_view text) {
    if (text.size() <= max_values) return false;
    std::size_t values = 0;
    for (const char mark : {',', '[', '{'})
        for (std::size_t at = text.find(mark); at < text.size() && values <= max_values; at = text.find(mark, at + 1))
            ++values;
    return values > max_values;
}

bool find_path(const JsonNode& from, const JsonNode& wanted, std::string& path) {
    if (&from == &wanted) return true;
    for (const JsonNode& child : from.children()) {
        if (!find_path(child, wanted, path)) continue;
        path.insert(0, from.kind == Kind::array ? fmt::format("[{}]", &child - from.children().data())
                                                : fmt::format(".{}", child.key()));
        return true;
    }
    return false;
}

}  // namespace

JsonDocument::JsonDocument(std::string file, std::string_view text, bool has_lines)
    : file_(std::move(file)), text_(without_byte_order_mark(text)), has_lines_(has_lines) {
    if (text_.size() > max_text.value)
        throw InputError({file_}, "has more JSON than the limit of " + to_text(max_text));
    if (has_too_many_values(text_))
        throw InputError({file_}, fmt::format("is past the limit of {} JSON values", with_commas(max_values)));
    unescaped_ = text_;
    rapidjson::InsituStringStream stream(unescaped_.data());
    TreeBuilder builder(stream, blocks_);
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<rapidjson::kParseInsituFlag>(stream, builder);
    if (result.Code() == rapidjson::kParseErrorTermination)
        throw InputError(locate(result.Offset()), fmt::format("is past the limit of {} levels of JSON", max_depth));
    if (result.IsError() && result.Offset() >= text_.size())
        throw InputError(locate(result.Offset()), "is cut off: its JSON ends too soon");
    if (result.IsError())
        throw InputError(locate(result.Offset()),
                         std::string("is not valid JSON: ") + rapidjson::GetParseError_En(result.Code()));
    root_ = builder.root();
}

SourceLocation JsonDocument::locate(std::size_t offset) const {
    if (!has_lines_) return {file_};
    return {file_, static_cast<int>(std::ranges::count(text_.substr(0, offset), '\n')) + 1};
}

std::string JsonDocument::path_to(const JsonNode& node) const {
    std::string path;
    find_path(root_, node, path);
    return path;
}

const JsonNode& JsonValue::expect(Kind kind) const {
    constexpr std::array names{"null", "true or false", "a number", "a string", "an array", "an object"};
    if (!*this) fail("is missing");
    if (node_->kind != kind) fail(std::string("should be ") + names[static_cast<std::size_t>(kind)]);
    return *node_;
}

JsonValue JsonValue::operator[](std::string_view key) const {
    if (!*this) return *this;
    if (expect(Kind::object).children().size() > max_members)
        fail(fmt::format("has more than the limit of {} members", max_members));
    for (const JsonNode& child : node_->children())
        if (child.key() == key) return {*document_, child};
    return {*document_, *node_, key};
}

std::uint32_t JsonValue::size() const {
    return *this ? static_cast<std::uint32_t>(expect(Kind::array).children().size()) : 0;
}

JsonValue JsonValue::item(std::size_t index) const {
    if (index >= expect(Kind::array).children().size()) fail(fmt::format("should have at least {} items", index + 1));
    return {*document_, node_->children()[index]};
}

std::vector<JsonValue> JsonValue::children(Kind kind) const {
    std::vector<JsonValue> values;
    if (!*this) return values;
    values.reserve(expect(kind).children().size());
    for (const JsonNode& child : node_->children()) values.emplace_back(*document_, child);
    return values;
}

std::string_view JsonValue::text(std::string_view fallback) const {
    return *this ? std::string_view(expect(Kind::text).text_data, node_->size) : fallback;
}

bool JsonValue::flag(bool fallback) const { return *this ? expect(Kind::boolean).number != 0 : fallback; }

float JsonValue::real(float fallback) const {
    return *this ? static_cast<float>(std::clamp(expect(Kind::number).number, -3e38, 3e38)) : fallback;
}

void JsonValue::reals(std::span<float> out) const {
    if (!*this) return;
    for (std::size_t index = 0; index < out.size(); ++index) out[index] = item(index).real(out[index]);
}

std::uint64_t JsonValue::count() const {
    const double number = expect(Kind::number).number;
    if (number < 0 || number > 1e15 || number != std::floor(number)) fail("should be a whole number, 0 or more");
    return static_cast<std::uint64_t>(number);
}

std::uint32_t JsonValue::index_in(const JsonValue& list) const {
    if (count() >= list.size()) fail(fmt::format("is {}, and there are only {} to refer to", count(), list.size()));
    return static_cast<std::uint32_t>(count());
}

void JsonValue::fail(std::string_view reason) const {
    std::string path = document_->path_to(*node_);
    if (!missing_key_.empty()) path += fmt::format(".{}", missing_key_);
    if (path.starts_with('.')) path.erase(0, 1);
    throw InputError(document_->locate(node_->offset), fmt::format("{} {}", path.empty() ? "its JSON" : path, reason));
}

}  // namespace drawcost::inline base
