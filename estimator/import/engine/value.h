#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <glm/glm.hpp>

namespace drawcost::inline engines {

/// What an engine saved: one of Godot's variants, or a field of a Unity object. Asking for what is not there gives
/// the fallback, since both engines leave out whatever has its default.
struct Value {
    enum class Kind : std::uint8_t { none, number, text, bytes, numbers, list, map, reference };

    Kind kind = Kind::none;
    int line = 0;
    double scalar = 0;
    /// Also the bytes, and what a reference names: a path, or "::" and the id of a part of the same file.
    std::string text;
    std::vector<double> numbers;    ///< Of a vector, a colour, a transform or a packed array.
    std::vector<std::string> keys;  ///< Of a map, beside `items`. A reference may have the id of its file here.
    std::vector<Value> items;

    [[nodiscard]] static Value of_number(double number) { return {.kind = Kind::number, .scalar = number}; }
    [[nodiscard]] static Value of_text(std::string text, Kind kind = Kind::text) {
        return {.kind = kind, .text = std::move(text)};
    }

    explicit operator bool() const { return kind != Kind::none; }
    /// The last of that key, which is how a later line overrides an earlier one.
    [[nodiscard]] const Value& operator[](std::string_view key) const;
    [[nodiscard]] const Value& item(std::size_t index) const;
    /// The first of these keys that is there, for a setting that was renamed.
    [[nodiscard]] const Value& either(std::string_view key, std::string_view other) const;

    /// Text that spells a number counts as one. What is not finite does not.
    [[nodiscard]] double number(double fallback = 0) const;
    [[nodiscard]] float real(float fallback = 0) const;
    [[nodiscard]] int integer(int fallback = 0) const;
    [[nodiscard]] bool flag(bool fallback = false) const { return number(fallback ? 1 : 0) != 0; }
    /// From `numbers`, or from the members x, y, z, w or r, g, b, a.
    [[nodiscard]] glm::vec4 vec4(glm::vec4 fallback = {}) const;
    [[nodiscard]] glm::vec3 vec3(glm::vec3 fallback = {}) const { return vec4({fallback, 0}); }
    [[nodiscard]] glm::vec2 vec2(glm::vec2 fallback = {}) const { return vec4({fallback, 0, 0}); }

    Value& add(std::string key, Value value);
    /// The member, which is added if it is missing.
    Value& member(std::string_view key);
};

/// How deep values may nest in a file.
inline constexpr int max_value_depth = 64;

}  // namespace drawcost::inline engines
