#include "tools/report/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ostream>

#include "estimator/platform/parallel.h"
#include "tools/report/terminal.h"

namespace drawcost {

void JsonWriter::document(std::ostream& stream, const Fill& fill, Style style) {
    JsonWriter writer(&stream, style, 0);
    writer.object([&](JsonWriter& inner) {
        inner.members({{"schema", 1}});
        fill(inner);
    });
    writer.new_line();
    writer.flush();
}

void JsonWriter::members(const Json& object) {
    for (auto member = object.begin(); member != object.end(); ++member) {
        start_member(member.key());
        value(*member);
    }
}

void JsonWriter::list(std::string_view key, std::size_t count, const std::function<Json(std::size_t)>& item) {
    items(
        key, count, [&](std::size_t index, JsonWriter& writer) { writer.value(item(index)); },
        [](std::size_t) { return 0; });
}

void JsonWriter::objects(std::string_view key, std::size_t count,
                         const std::function<void(std::size_t, JsonWriter&)>& fill,
                         const std::function<std::size_t(std::size_t)>& weight) {
    const auto write = [&](std::size_t index, JsonWriter& writer) {
        writer.object([&](JsonWriter& inner) { fill(index, inner); });
    };
    items(key, count, write, weight);
}

// Light items are written side by side, a batch at a time. A heavy one goes straight out.
void JsonWriter::items(std::string_view key, std::size_t count,
                       const std::function<void(std::size_t, JsonWriter&)>& write,
                       const std::function<std::size_t(std::size_t)>& weight) {
    constexpr std::size_t batch_weight = 1024;
    start_member(key);
    open('[');
    for (std::size_t first = 0, end = 0; first < count; first = end) {
        std::size_t total = weight(end++) + 1;
        for (; end < count && total + weight(end) < batch_weight; ++end) total += weight(end) + 1;
        // Starting threads takes longer than a few items do.
        if (end == first + 1 || total < batch_weight / 16) {
            for (std::size_t index = first; index < end; ++index) {
                start_item();
                write(index, *this);
            }
        } else {
            std::vector<JsonWriter> parts(end - first, JsonWriter(nullptr, style_, depth_));
            parallel_for(parts.size(), [&](std::size_t index) { write(first + index, parts[index]); });
            for (const JsonWriter& part : parts) {
                start_item();
                text_ += part.text_;
            }
        }
        flush();
    }
    close(']');
}

void JsonWriter::object(const Fill& fill) {
    open('{');
    fill(*this);
    close('}');
}

void JsonWriter::value(const Json& json) {
    const bool for_page = style_ == Style::page;
    // File names and shader text need not be valid UTF-8.
    const std::string dumped =
        with_hidden_controls_escaped(json.dump(for_page ? -1 : 1, ' ', false, Json::error_handler_t::replace));
    const char mark = for_page ? '<' : '\n';
    std::string_view rest = dumped;
    for (std::size_t at = rest.find(mark); at != std::string_view::npos; at = rest.find(mark)) {
        text_ += rest.substr(0, at);
        if (for_page) text_ += "\\u003c";
        new_line();
        rest.remove_prefix(at + 1);
    }
    text_ += rest;
}

void JsonWriter::put_real(double number) {
    if (number == 0) {
        text_ += "0.0";
    } else if (std::abs(number) >= 1e-4 && std::abs(number) < 1e15) {
        std::array<char, 32> digits{};
        const std::string_view shortest(
            digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::fixed).ptr);
        text_ += shortest;
        if (shortest.find('.') == std::string_view::npos) text_ += ".0";
    } else {
        value(number);
    }
}

void JsonWriter::put_text(std::string_view text) {
    static constexpr auto plain = [] {
        std::array<bool, 256> table{};
        for (std::size_t letter = ' '; letter <= '~'; ++letter)
            table[letter] = letter != '"' && letter != '\\' && letter != '<';
        return table;
    }();
    if (std::ranges::all_of(text, [](unsigned char letter) { return plain[letter]; }))
        ((text_ += '"') += text) += '"';
    else
        value(text);
}

void JsonWriter::open(char bracket) {
    text_ += bracket;
    ++depth_;
    is_empty_ = true;
}

void JsonWriter::close(char bracket) {
    --depth_;
    if (!is_empty_) new_line();
    text_ += bracket;
    is_empty_ = false;
}

void JsonWriter::start_item() {
    if (!is_empty_) text_ += ',';
    is_empty_ = false;
    new_line();
}

void JsonWriter::start_member(std::string_view key) {
    start_item();
    put_text(key);
    text_ += ':';
    if (style_ == Style::indented) text_ += ' ';
}

void JsonWriter::new_line() {
    if (style_ == Style::indented) (text_ += '\n').append(depth_, ' ');
}

void JsonWriter::flush() {
    if (!stream_) return;
    *stream_ << text_;
    text_.clear();
}

}  // namespace drawcost
