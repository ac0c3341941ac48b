#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

#include "tools/report/json.h"

namespace drawcost {

/// Writes a JSON object a part at a time, so that a long list is never held as a tree.
class JsonWriter {
public:
    /// For a page, it is on one line, and has no "<" with which a name could end the element that holds it.
    enum class Style { indented, page };
    using Fill = std::function<void(JsonWriter&)>;

    /// Prints `"schema": 1`, and then the members that `fill` writes.
    static void document(std::ostream& stream, const Fill& fill, Style style = Style::indented);

    void members(const Json& object);
    /// Items are made on several threads.
    void list(std::string_view key, std::size_t count, const std::function<Json(std::size_t)>& item);
    /// For objects that have long lists of their own. `weight` is about how many items those have.
    void objects(std::string_view key, std::size_t count, const std::function<void(std::size_t, JsonWriter&)>& fill,
                 const std::function<std::size_t(std::size_t)>& weight);

private:
    JsonWriter(std::ostream* stream, Style style, std::size_t depth) : stream_(stream), style_(style), depth_(depth) {}

    void items(std::string_view key, std::size_t count, const std::function<void(std::size_t, JsonWriter&)>& write,
               const std::function<std::size_t(std::size_t)>& weight);
    void object(const Fill& fill);
    void value(const Json& json);
    void open(char bracket);
    void close(char bracket);
    void start_item();
    void start_member(std::string_view key);
    void new_line();
    void flush();

    std::ostream* stream_;  ///< Null for one that only collects `text_`.
    Style style_;
    std::size_t depth_;
    bool is_empty_ = true;  ///< The innermost open object or list.
    std::string text_;
};

}  // namespace drawcost
