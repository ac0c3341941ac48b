#include "estimator/import/engine/unity/yaml.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "base/files/path.h"
#include "base/input_error.h"
#include "base/text/integer_text.h"
#include "base/text/text.h"
#include "estimator/import/engine/unity/serialized_file.h"

namespace drawcost::unity {
namespace {

constexpr std::size_t npos = std::string_view::npos;

class Parser {
public:
    Parser(const std::string& path, std::string_view text) : path_(path), rest_(without_byte_order_mark(text)) {
        if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) fail("is UTF-16; save it as UTF-8");
        if (rest_.substr(0, 1024).find('\0') != npos)
            throw InputError(
                {path}, "is saved as binary; set Asset Serialization to Force Text under Project Settings > Editor",
                ErrorKind::unsupported);
        ending_ = rest_.find('\n') == npos ? '\r' : '\n';
        next_line();
    }

    std::vector<Object> objects() {
        std::vector<Object> all;
        while (has_line_) {
            Object object{.line = number_};
            if (line_.starts_with("---")) {
                const std::string_view anchor = line_.substr(std::min(line_.find('&'), line_.size() - 1) + 1);
                object.id = anchor.substr(0, anchor.find(' '));
                object.is_stripped = anchor.ends_with("stripped");
                next_line();
            }
            Value body = document();
            if (body.items.empty()) continue;
            object.type = std::move(body.keys.front());
            object.fields = std::move(body.items.front());
            all.push_back(std::move(object));
        }
        return all;
    }

    Value document() {
        Value body = map(0, 0);
        if (has_line_ && !starts_document()) fail("is not indented as Unity indents");
        return body;
    }

private:
    [[noreturn]] void fail(const std::string& reason) const { throw InputError({path_, number_}, reason); }
    [[nodiscard]] bool starts_document() const { return indent_ == 0 && line_.starts_with("---"); }
    [[nodiscard]] bool is_item() const { return line_ == "-" || line_.starts_with("- "); }

    void next_line() {
        while ((has_line_ = !rest_.empty())) {
            const std::string_view whole = rest_.substr(0, rest_.find(ending_));
            rest_.remove_prefix(std::min(whole.size() + 1, rest_.size()));
            ++number_;
            line_ = trimmed(whole, " \t\r");
            if (line_.empty() || whole.front() == '%' || whole.front() == '#') continue;
            if (whole.starts_with("<<<<<<<")) fail("has a merge conflict");
            indent_ = whole.find_first_not_of(' ');
            return;
        }
    }

    /// Where the key of this line ends, if it has one.
    [[nodiscard]] std::size_t key_end() const {
        if (line_.front() == '{' || line_.front() == '[') return npos;
        const bool is_quoted = line_.front() == '\'' || line_.front() == '"';
        const std::size_t colon = line_.find(": ", is_quoted ? line_.find(line_.front(), 1) : 0);
        return colon == npos && line_.back() == ':' ? line_.size() - 1 : colon;
    }

    void check_depth(int depth) const {
        if (depth > max_value_depth) fail(fmt::format("nests values past the limit of {}", max_value_depth));
    }

    Value map(std::size_t indent, int depth) {
        check_depth(depth);
        Value result{.kind = Value::Kind::map, .line = number_};
        while (has_line_ && indent_ == indent && !is_item() && !starts_document()) {
            const std::size_t end = key_end();
            if (end == npos) fail("should have 'name: value' here");
            std::string key(trimmed(line_.substr(0, end), "'\""));
            const std::string_view text = trimmed(line_.substr(end + 1));
            result.add(std::move(key), text.empty() ? block(indent, depth + 1) : scalar(text, indent, depth + 1));
        }
        return result;
    }

    /// What follows a key with nothing after it.
    Value block(std::size_t indent, int depth) {
        const int line = number_;
        next_line();
        if (has_line_ && indent_ >= indent && is_item()) return list(indent_, depth);
        if (has_line_ && indent_ > indent)
            return key_end() == npos ? scalar(line_, indent, depth) : map(indent_, depth);
        return {.kind = Value::Kind::text, .line = line};
    }

    Value list(std::size_t indent, int depth) {
        check_depth(depth);
        Value result{.kind = Value::Kind::list, .line = number_};
        while (has_line_ && indent_ == indent && is_item()) {
            if (line_ == "-") {
                result.items.push_back(block(indent + 1, depth + 1));
                continue;
            }
            line_ = trimmed(line_.substr(2));
            indent_ += 2;
            if (is_item())
                result.items.push_back(list(indent_, depth + 1));
            else
                result.items.push_back(key_end() == npos ? scalar(line_, indent, depth + 1) : map(indent_, depth + 1));
        }
        return result;
    }

    [[nodiscard]] static bool is_open_quote(std::string_view text) {
        if (text.front() == '\'') return std::ranges::count(text, '\'') % 2 != 0;
        return text.front() == '"' &&
               (text.size() == 1 || text.back() != '"' || (text.ends_with("\\\"") && !text.ends_with(R"(\\")")));
    }

    /// Unity wraps a long value onto lines that are indented further. One in quotes may go on at any indentation.
    Value scalar(std::string_view text, std::size_t indent, int depth) {
        const int line = number_;
        std::string joined;
        bool is_open = is_open_quote(text);
        for (next_line(); has_line_ && (indent_ > indent || is_open); next_line()) {
            if (joined.empty()) joined = text;
            joined.append(" ").append(line_);
            if (is_open)
                is_open = text.front() == '\'' ? std::ranges::count(line_, '\'') % 2 == 0 : !line_.ends_with('"');
        }
        if (!joined.empty()) text = joined;
        Value result =
            text.front() == '{' || text.front() == '[' ? flow(text, line, depth) : Value::of_text(unquoted(text));
        result.line = line;
        return result;
    }

    [[nodiscard]] static std::string unquoted(std::string_view text) {
        if (text.size() < 2 || (text.front() != '\'' && text.front() != '"')) return std::string(text);
        const std::string_view inner = text.substr(1, text.size() - 2);
        if (text.front() == '\'') {
            std::string single(inner);
            for (std::size_t at = single.find("''"); at != std::string::npos; at = single.find("''", at + 1))
                single.erase(at, 1);
            return single;
        }
        std::string plain;
        return absl::CUnescape({inner.data(), inner.size()}, &plain) ? plain : std::string(inner);
    }

    Value flow(std::string_view& text, int line, int depth) const {
        check_depth(depth);
        const bool is_map = text.front() == '{';
        Value result{.kind = is_map ? Value::Kind::map : Value::Kind::list, .line = line};
        for (text.remove_prefix(1); !(text = trimmed(text, " ,")).empty() && text.front() != (is_map ? '}' : ']');) {
            if (is_map) {
                const std::size_t colon = std::min(text.find(':'), text.size() - 1);
                result.keys.emplace_back(text.substr(0, colon));
                text = trimmed(text.substr(colon + 1));
            }
            if (text.starts_with('{') || text.starts_with('[')) {
                result.items.push_back(flow(text, line, depth + 1));
                continue;
            }
            const std::size_t end = std::min(text.find_first_of(is_map ? ",}" : ",]"), text.size());
            result.items.push_back(Value::of_text(unquoted(trimmed(text.substr(0, end)))));
            text.remove_prefix(end);
        }
        if (text.empty()) throw InputError({path_, line}, "has a bracket that is not closed");
        text.remove_prefix(1);
        return result;
    }

    const std::string& path_;
    std::string_view rest_;
    char ending_ = '\n';
    std::string_view line_;  ///< Without its indentation.
    std::size_t indent_ = 0;
    int number_ = 0;
    bool has_line_ = false;
};

}  // namespace

bool is_object_file(const std::string& path) {
    return has_extension(path, " .unity .prefab .mat .asset .spriteatlas .spriteatlasv2 ");
}

std::vector<Object> read_objects(const FileData& file) {
    if (is_serialized_file(file.text()))
        throw InputError({file.path},
                         "is saved as binary; set Asset Serialization to Force Text under Project Settings > Editor",
                         ErrorKind::unsupported);
    std::vector<Object> objects = Parser(file.path, file.text()).objects();
    if (objects.empty()) throw InputError({file.path}, "is empty, or is not one of Unity's text assets");
    return objects;
}

Value read_yaml(const std::string& path, std::string_view text) { return Parser(path, text).document(); }

std::string bytes_of(const Value& field) {
    if (field.kind != Value::Kind::text) return field.text;
    std::string bytes(field.text.size() / 2, '\0');
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = static_cast<char>(to_integer(std::string_view(field.text).substr(2 * i, 2), 16).value_or(0));
    return bytes;
}

}  // namespace drawcost::unity
