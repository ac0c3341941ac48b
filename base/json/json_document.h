#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.h"

namespace drawcost::inline base {

/// Packed into 32 bytes, since a large scene has millions.
struct JsonNode {
    enum class Kind : std::uint8_t { null, boolean, number, text, array, object };

    const char* key_data = nullptr;
    union {
        double number = 0;
        const char* text_data;
        const JsonNode* first_child;
    };
    std::uint32_t key_size = 0;
    std::uint32_t size = 0;  ///< Of its text or its children.
    std::uint32_t offset = 0;
    Kind kind = Kind::null;

    [[nodiscard]] std::string_view key() const { return {key_data, key_size}; }
    [[nodiscard]] std::span<const JsonNode> children() const {
        return kind >= Kind::array ? std::span(first_child, size) : std::span<const JsonNode>();
    }
};

class JsonDocument;

/// A value, or the absence of one. Asking for the wrong type is an InputError that says where in the document.
class JsonValue {
public:
    JsonValue(const JsonDocument& document, const JsonNode& node, std::string_view missing_key = {})
        : document_(&document), node_(&node), missing_key_(missing_key) {}

    explicit operator bool() const { return missing_key_.empty() && node_->kind != JsonNode::Kind::null; }
    [[nodiscard]] bool is_text() const { return *this && node_->kind == JsonNode::Kind::text; }
    [[nodiscard]] bool is_array() const { return *this && node_->kind == JsonNode::Kind::array; }
    [[nodiscard]] bool is_object() const { return *this && node_->kind == JsonNode::Kind::object; }

    /// Any member of an absent object is absent too.
    [[nodiscard]] JsonValue operator[](std::string_view key) const;
    [[nodiscard]] std::string_view key() const { return node_->key(); }
    /// Of an array; 0 when absent.
    [[nodiscard]] std::uint32_t size() const;
    [[nodiscard]] JsonValue item(std::size_t index) const;
    [[nodiscard]] std::vector<JsonValue> items() const { return children(JsonNode::Kind::array); }
    [[nodiscard]] std::vector<JsonValue> members() const { return children(JsonNode::Kind::object); }

    [[nodiscard]] std::string_view text(std::string_view fallback = {}) const;
    [[nodiscard]] bool flag(bool fallback = false) const;
    [[nodiscard]] double number() const { return expect(JsonNode::Kind::number).number; }
    [[nodiscard]] float real(float fallback) const;
    /// Leaves `out` alone when absent.
    void reals(std::span<float> out) const;
    /// A whole number that is not negative.
    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] std::uint64_t count(std::uint64_t fallback) const { return *this ? count() : fallback; }
    /// This number, checked to be a place in `list`.
    [[nodiscard]] std::uint32_t index_in(const JsonValue& list) const;
    [[nodiscard]] JsonValue item_of(const JsonValue& list) const { return list.item(index_in(list)); }

    /// Throws InputError with the value's path, as in "accessors[2].count", followed by `reason`.
    [[noreturn]] void fail(std::string_view reason) const;

private:
    const JsonNode& expect(JsonNode::Kind kind) const;
    [[nodiscard]] std::vector<JsonValue> children(JsonNode::Kind kind) const;

    const JsonDocument* document_;
    const JsonNode* node_;  ///< When a member is missing, the object that lacks it.
    std::string_view missing_key_;
};

class JsonDocument {
public:
    /// `text` must outlive this. `has_lines` is false when it is part of a binary file. Throws InputError.
    JsonDocument(std::string file, std::string_view text, bool has_lines);
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;

    [[nodiscard]] JsonValue root() const { return {*this, root_}; }
    [[nodiscard]] SourceLocation locate(std::size_t offset) const;
    [[nodiscard]] std::string path_to(const JsonNode& node) const;

private:
    std::string file_;
    std::string_view text_;
    bool has_lines_;
    std::string unescaped_;                     ///< A copy of the text, in which strings are decoded in place.
    std::deque<std::vector<JsonNode>> blocks_;  ///< None grows past what it reserved, so nodes never move.
    JsonNode root_;
};

}  // namespace drawcost::inline base
