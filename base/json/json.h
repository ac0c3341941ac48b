#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace drawcost::inline base {

struct JsonMember;

/// A value for JsonWriter to write. Members keep the order in which they were added.
class Json {
public:
    /// Null, which turns into an object or an array when something is added to it.
    Json() = default;
    Json(std::nullptr_t) {}
    Json(const char* text) : Json(std::string(text)) {}
    Json(std::string_view text) : Json(std::string(text)) {}
    Json(std::string text);
    template <std::integral Number>
    Json(Number number) : kind_(Kind::written) {
        if constexpr (std::same_as<Number, bool>)
            text_ = number ? "true" : "false";
        else
            text_ = std::to_string(number);
    }
    /// One that is not finite is written as null.
    template <std::floating_point Number>
    Json(Number number) : kind_(Kind::real), real_(static_cast<double>(number)) {}
    template <class Value>
    Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
    template <std::ranges::range Items>
        requires(!std::convertible_to<Items, std::string_view>)
    Json(const Items& items) : kind_(Kind::array) {
        for (const auto& item : items) push_back(item);
    }
    /// Braces always make an object.
    Json(std::initializer_list<JsonMember> members);

    [[nodiscard]] static Json object();
    [[nodiscard]] static Json array(std::initializer_list<Json> items = {});
    /// With the fewest digits that give the number back, and so with no ".0".
    [[nodiscard]] static Json shortest(double number);
    [[nodiscard]] static Json shortest(float number);
    /// What a JsonWriter has already made into text.
    [[nodiscard]] static Json written(std::string text);

    /// Adds the member if it is missing. The reference lasts until the next one is added.
    Json& operator[](std::string_view key);
    /// Adds or replaces each member of `other`.
    void update(Json other);
    void push_back(Json item);

private:
    friend class JsonWriter;
    enum class Kind { null, written, real, text, array, object };

    Kind kind_ = Kind::null;
    double real_ = 0;
    std::string text_;
    std::vector<std::string> keys_;
    std::vector<Json> children_;
};

struct JsonMember {
    std::string_view key;
    mutable Json value;  ///< So that it can be moved out of an initializer list.
};

}  // namespace drawcost::inline base
