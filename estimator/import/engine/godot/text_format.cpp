#include "estimator/import/engine/godot/text_format.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "base/input_error.h"
#include "base/text/text.h"

namespace drawcost::godot {
namespace {

bool is_word_letter(char letter) {
    return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           letter == '_' || letter == '.' || letter == '-' || letter == '+' || letter == '#';
}

class Parser {
public:
    explicit Parser(const FileData& file) : path_(file.path), text_(without_byte_order_mark(file.text())) {}

    std::vector<Section> sections() {
        if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF")) fail("is UTF-16; save it as UTF-8");
        std::vector<Section> all(1);
        while (peek() != '\0') {
            if (text_.substr(at_).starts_with("<<<<<<<")) fail("has a merge conflict");
            if (peek() == '[') {
                all.push_back(heading());
                continue;
            }
            std::string name = key();
            all.back().properties.add(std::move(name), value(0));
        }
        if (at_ < text_.size()) fail("has a zero byte, so it is not text");
        return all;
    }

private:
    [[noreturn]] void fail(const std::string& reason) const { throw InputError({path_, line_}, reason); }

    void advance() {
        const char letter = text_[at_++];
        if (letter == '\n' || (letter == '\r' && !text_.substr(at_).starts_with('\n'))) ++line_;
    }

    /// The next letter that is no space or comment, or zero at the end.
    char peek() {
        while (at_ < text_.size()) {
            const char letter = text_[at_];
            if (letter == ';')
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
            else if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n')
                advance();
            else
                return letter;
        }
        return '\0';
    }

    bool take(char letter) {
        if (peek() != letter) return false;
        ++at_;
        return true;
    }

    void expect(char letter) {
        if (!take(letter)) fail(peek() == '\0' ? "is cut off" : fmt::format("should have '{}' here", letter));
    }

    std::string_view word() {
        peek();
        const std::size_t start = at_;
        while (at_ < text_.size() && is_word_letter(text_[at_])) ++at_;
        if (at_ == start) fail(at_ == text_.size() ? "is cut off" : "should have a name or a value here");
        return text_.substr(start, at_ - start);
    }

    std::string key() {
        std::string name;
        if (peek() == '"') {
            name = quoted();
        } else {
            const std::size_t end = std::min(text_.find_first_of("=\r\n", at_), text_.size());
            name = trimmed(text_.substr(at_, end - at_));
            at_ = end;
            if (!text_.substr(at_).starts_with('=')) fail("should have 'name = value' here");
        }
        expect('=');
        return name;
    }

    Section heading() {
        Section section{.line = line_};
        ++at_;
        const std::size_t end = std::min(text_.find_first_of(" ]\r\n", at_), text_.size());
        section.tag = text_.substr(at_, end - at_);
        at_ = end;
        while (!take(']')) {
            std::string name(word());
            section.heading.add(std::move(name), take('=') ? value(0) : Value());
        }
        return section;
    }

    std::string quoted() {
        const int first_line = line_;
        std::string result;
        for (++at_; at_ < text_.size() && text_[at_] != '"'; advance()) {
            const bool is_escaped = text_[at_] == '\\' && at_ + 1 < text_.size();
            if (is_escaped) ++at_;
            const std::size_t control = is_escaped ? std::string_view("ntr").find(text_[at_]) : std::string_view::npos;
            result += control == std::string_view::npos ? text_[at_] : std::string_view("\n\t\r")[control];
        }
        if (at_ == text_.size()) throw InputError({path_, first_line}, "is cut off in the text that starts here");
        ++at_;
        return result;
    }

    Value value(int depth) {
        if (depth > max_value_depth) fail(fmt::format("nests values past the limit of {}", max_value_depth));
        peek();
        const int line = line_;
        Value result = unplaced_value(depth + 1);
        result.line = line;
        return result;
    }

    Value unplaced_value(int depth) {
        if (take('&') || take('^') || take('@') || peek() == '"') {
            if (peek() != '"') fail("should have a name in quotes here");
            return Value::of_text(quoted());
        }
        if (take('[')) return list(']', depth);
        if (take('{')) return dictionary(depth);
        const std::string_view name = word();
        if (name == "true" || name == "false") return Value::of_number(name == "true" ? 1 : 0);
        if (name == "null" || name == "nil") return {};
        if (name == "inf_neg") return Value::of_number(-std::numeric_limits<double>::infinity());
        if (const std::optional<double> number = to_number<double>(name)) return Value::of_number(*number);
        // The types of a typed array or dictionary change nothing that is read here.
        if ((name == "Array" || name == "Dictionary") && take('[')) list(']', depth);
        return take('(') ? constructed(name, depth) : Value::of_text(std::string(name));
    }

    Value list(char closer, int depth) {
        Value result{.kind = Value::Kind::list};
        while (!take(closer)) {
            result.items.push_back(value(depth));
            if (peek() != closer && !take(':')) expect(',');
        }
        return result;
    }

    Value dictionary(int depth) {
        Value result{.kind = Value::Kind::map};
        while (!take('}')) {
            Value name = value(depth);
            expect(':');
            result.add(name.kind == Value::Kind::number ? fmt::format("{}", name.scalar) : std::move(name.text),
                       value(depth));
            if (peek() != '}') expect(',');
        }
        return result;
    }

    Value bytes() {
        Value result{.kind = Value::Kind::bytes};
        if (peek() == '"' && !absl::Base64Unescape(quoted(), &result.text)) fail("has bytes that are not Base64");
        while (!take(')')) {
            result.text += static_cast<char>(to_number<std::uint8_t>(word()).value_or(0));
            take(',');
        }
        return result;
    }

    Value constructed(std::string_view type, int depth) {
        if (type == "PackedByteArray") return bytes();
        const bool is_external = type == "ExtResource";
        if (is_external || type == "SubResource" || type == "Resource") {
            const Value arguments = list(')', depth);
            const Value& id = arguments.item(arguments.items.size() - 1);
            const std::string name = id.kind == Value::Kind::number ? fmt::format("{}", id.scalar) : id.text;
            return Value::of_text(type == "Resource" ? name : (is_external ? "@" : "::") + name,
                                  Value::Kind::reference);
        }
        if (const char first = peek(); first != '-' && first != 'i' && first != 'n' && (first < '0' || first > '9')) {
            Value arguments = list(')', depth);
            const bool is_wrapper =
                (type == "Array" || type == "Dictionary" || type == "NodePath") && arguments.items.size() == 1;
            return is_wrapper ? Value(std::move(arguments.items.front())) : arguments;
        }
        Value result{.kind = Value::Kind::numbers};
        while (!take(')')) {
            result.numbers.push_back(to_number<double>(word()).value_or(0));
            take(',');
        }
        return result;
    }

    const std::string& path_;
    std::string_view text_;
    std::size_t at_ = 0;
    int line_ = 1;
};

}  // namespace

std::vector<Section> read_sections(const FileData& file) { return Parser(file).sections(); }

Value read_settings_file(const FileData& file) {
    Value settings{.kind = Value::Kind::map};
    for (Section& section : read_sections(file))
        for (std::size_t i = 0; i < section.properties.items.size(); ++i)
            settings.add((section.tag.empty() ? "" : section.tag + '/') + section.properties.keys[i],
                         std::move(section.properties.items[i]));
    return settings;
}

}  // namespace drawcost::godot
