#include "base/json/json_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ostream>

#include "base/process/parallel.h"
#include "base/text/utf8.h"

namespace drawcost::inline base {
namespace {

bool needs_escape(char32_t code, JsonEscapes escapes) {
    if (code < ' ') return true;
    if (escapes == JsonEscapes::ascii) return code > '~';
    if (escapes == JsonEscapes::page && code == '<') return true;
    return escapes >= JsonEscapes::hidden && is_hidden_control(code);
}

}  // namespace

void JsonWriter::print(std::ostream& stream, JsonStyle style, const Fill& fill) {
    JsonWriter writer(&stream, style, 0);
    writer.object(fill);
    writer.new_line();
    writer.flush();
}

std::string JsonWriter::text_of(const Json& json, JsonStyle style) {
    JsonWriter writer(nullptr, style, 0);
    writer.value(json);
    return std::move(writer.text_);
}

void JsonWriter::members(const Json& object) {
    for (std::size_t i = 0; i < object.keys_.size(); ++i) {
        start_member(object.keys_[i]);
        value(object.children_[i]);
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
    switch (json.kind_) {
        case Json::Kind::null: text_ += "null"; break;
        case Json::Kind::written: text_ += json.text_; break;
        case Json::Kind::real: put_real(json.real_); break;
        case Json::Kind::text: put_text(json.text_); break;
        case Json::Kind::array: put(json.children_); break;
        case Json::Kind::object: put([&] { members(json); }); break;
    }
}

void JsonWriter::put_real(double number) {
    if (number == 0 || !std::isfinite(number)) {
        text_ += number == 0 ? "0.0" : "null";
        return;
    }
    const bool is_fixed = std::abs(number) >= 1e-4 && std::abs(number) < 1e15;
    const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
    std::array<char, 32> digits{};
    const std::string_view shortest(digits.data(),
                                    std::to_chars(digits.data(), digits.data() + digits.size(), number, format).ptr);
    text_ += shortest;
    if (is_fixed && shortest.find('.') == std::string_view::npos) text_ += ".0";
}

void JsonWriter::put_text(std::string_view text) {
    static constexpr auto plain = [] {
        std::array<bool, 256> table{};
        for (std::size_t letter = ' '; letter <= '~'; ++letter)
            table[letter] = letter != '"' && letter != '\\' && letter != '<';
        return table;
    }();
    text_ += '"';
    while (!text.empty()) {
        const auto run = static_cast<std::size_t>(
            std::ranges::find_if(text, [](unsigned char letter) { return !plain[letter]; }) - text.begin());
        text_ += text.substr(0, run);
        text.remove_prefix(run);
        if (!text.empty()) put_character(text);
    }
    text_ += '"';
}

// Takes it from the front of `text`.
void JsonWriter::put_character(std::string_view& text) {
    constexpr std::string_view named = "\"\\\b\f\n\r\t";
    constexpr std::string_view names = R"("\bfnrt)";
    const auto escape = [&](unsigned unit) { text_ += fmt::format("\\u{:04x}", unit); };
    const auto [code, size, is_valid] = first_character(text);
    if (const std::size_t index = named.find(text.front()); index != std::string_view::npos) {
        (text_ += '\\') += names[index];
    } else if (!needs_escape(code, style_.escapes)) {
        text_ += is_valid || style_.escapes == JsonEscapes::none ? text.substr(0, size) : "\xEF\xBF\xBD";
    } else if (code < 0x10000) {
        escape(code);
    } else {
        escape(0xD800 + ((code - 0x10000) >> 10));
        escape(0xDC00 + (code & 0x3FF));
    }
    text.remove_prefix(size);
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
    if (style_.is_indented) text_ += ' ';
}

void JsonWriter::new_line() {
    if (style_.is_indented) (text_ += '\n').append(depth_, ' ');
}

void JsonWriter::flush() {
    if (!stream_) return;
    *stream_ << text_;
    text_.clear();
}

}  // namespace drawcost::inline base
