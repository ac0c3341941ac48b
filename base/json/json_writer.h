#pragma once

#include <functional>
#include <iosfwd>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/json/json.h"

namespace drawcost::inline base {

/// What is done to a text, beyond the escapes that JSON demands.
enum class JsonEscapes {
    none,     ///< Its bytes come back as they were, even where they are not UTF-8.
    invalid,  ///< Invalid UTF-8 is replaced, as in all that follow.
    hidden,   ///< Characters that steer a terminal or reorder text are escaped.
    page,     ///< Those, and "<", with which a name could end the HTML element that holds it.
    ascii,    ///< All but printable ASCII is escaped.
};

struct JsonStyle {
    JsonEscapes escapes = JsonEscapes::hidden;
    bool is_indented = true;  ///< Otherwise it is all on one line.
};

/// All JSON is written here. An object can go out a part at a time, so that a long list is never held whole.
class JsonWriter {
public:
    using Fill = std::function<void(JsonWriter&)>;

    /// Prints an object with the members that `fill` writes.
    static void print(std::ostream& stream, JsonStyle style, const Fill& fill);
    [[nodiscard]] static std::string text_of(const Json& json, JsonStyle style);

    void members(const Json& object);
    /// With no tree at all: a number, a text, a range of values, or a function that writes an object's members.
    template <class Value>
    void member(std::string_view key, const Value& item) {
        start_member(key);
        put(item);
    }
    /// A short list, for each item of which `fill(*this, item)` writes an object's members.
    template <class Items, class FillItem>
    void each(std::string_view key, const Items& all, FillItem fill) {
        member(key, all | std::views::transform([&](const auto& item) { return [&] { fill(*this, item); }; }));
    }
    /// Items are made on several threads.
    void list(std::string_view key, std::size_t count, const std::function<Json(std::size_t)>& item);
    /// For objects that have long lists of their own. `weight` is about how many items those have.
    void objects(std::string_view key, std::size_t count, const std::function<void(std::size_t, JsonWriter&)>& fill,
                 const std::function<std::size_t(std::size_t)>& weight);

private:
    JsonWriter(std::ostream* stream, JsonStyle style, std::size_t depth)
        : stream_(stream), style_(style), depth_(depth) {}

    void items(std::string_view key, std::size_t count, const std::function<void(std::size_t, JsonWriter&)>& write,
               const std::function<std::size_t(std::size_t)>& weight);
    void object(const Fill& fill);
    void value(const Json& json);
    template <class Value>
    void put(const Value& item) {
        if constexpr (std::is_same_v<Value, Json>) {
            value(item);
        } else if constexpr (std::is_same_v<Value, bool>) {
            text_ += item ? "true" : "false";
        } else if constexpr (std::is_integral_v<Value>) {
            text_ += std::to_string(item);
        } else if constexpr (std::is_floating_point_v<Value>) {
            put_real(item);
        } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
            put_text(item);
        } else if constexpr (std::is_invocable_v<Value>) {
            open('{');
            item();
            close('}');
        } else {
            open('[');
            for (const auto& element : item) {
                start_item();
                put(element);
            }
            close(']');
        }
    }
    void put_real(double number);
    void put_text(std::string_view text);
    void put_character(std::string_view& text);
    void open(char bracket);
    void close(char bracket);
    void start_item();
    void start_member(std::string_view key);
    void new_line();
    void flush();

    std::ostream* stream_;  ///< Null for one that only collects `text_`.
    JsonStyle style_;
    std::size_t depth_;
    bool is_empty_ = true;  ///< The innermost open object or list.
    std::string text_;
};

}  // namespace drawcost::inline base
