#include <algorithm>

#include "base/text/text.h"
#include "estimator/import/model/fbx/records.h"

namespace drawcost::fbx {
namespace {

constexpr auto npos = std::string_view::npos;

class TextParser {
public:
    TextParser(const Document& document, std::string_view text) : document_(&document), rest_(text) {}

    void read_records(Record& parent, int depth) {
        if (depth > max_record_depth) document_->fail(rest_, "is damaged: its records nest too deeply");
        while (skip_gaps()) {
            if (depth > 0 && rest_[0] == '}') {
                take(1);
                return;
            }
            const std::size_t length = word_length();
            if (length == rest_.size()) cut_off();
            if (length == 0 || rest_[length] != ':')
                document_->fail(rest_, "is damaged: a record's name should start here");
            Record& record = parent.children.emplace_back(Record{take(length)});
            take(1);
            read_values(record, depth);
        }
        if (depth > 0) cut_off();
    }

private:
    [[noreturn]] void cut_off() const { document_->fail(rest_, "is cut off"); }

    std::string_view take(std::size_t length) {
        if (length > rest_.size()) cut_off();
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return taken;
    }

    static bool is_gap(char letter) { return letter == ',' || static_cast<unsigned char>(letter) <= ' '; }

    /// Also comments. False at the end of the file.
    bool skip_gaps() {
        while (!rest_.empty() && (is_gap(rest_[0]) || rest_[0] == ';'))
            rest_.remove_prefix(rest_[0] == ';' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
        return !rest_.empty();
    }

    [[nodiscard]] std::size_t word_length() const {
        const auto* end = std::ranges::find_if(rest_, [](char letter) {
            return is_gap(letter) || letter == ':' || letter == '{' || letter == '}' || letter == ';' || letter == '"';
        });
        return static_cast<std::size_t>(end - rest_.begin());
    }

    /// Values may run over many lines, and end where the next record's name stands.
    void read_values(Record& record, int depth) {
        while (skip_gaps() && rest_[0] != '}') {
            if (rest_[0] == '{') {
                take(1);
                read_records(record, depth + 1);
                return;
            }
            if (rest_[0] == '"') {
                take(1);
                record.values.push_back({.bytes = take(rest_.find('"')), .type = Value::quoted});
                take(1);
            } else if (rest_[0] == '*') {
                record.values.push_back(read_array());
            } else if (const std::size_t length = word_length(); rest_.substr(length).starts_with(':')) {
                return;
            } else {
                record.values.push_back({take(length)});
            }
        }
    }

    /// "*3 { a: 1,2,3 }"
    Value read_array() {
        const std::string_view head = take(rest_.find('{'));
        const std::optional<std::uint32_t> count = to_number<std::uint32_t>(trimmed(head, "* \t\r\n"));
        if (!count) document_->fail(head, "is damaged: an array has no length");
        take(1);
        if (skip_gaps() && rest_.starts_with("a:")) take(2);
        std::size_t end = rest_.find('}');
        // A comment may hold a brace.
        for (std::size_t from = 0; end != npos && (from = rest_.substr(0, end).find(';', from)) != npos;) {
            from = rest_.find('\n', from);
            if (from > end) end = rest_.find('}', from);
        }
        const Value value{take(end), *count, Value::word_list};
        take(1);
        return value;
    }

    const Document* document_;
    std::string_view rest_;
};

}  // namespace

void parse_text(const Document& document, std::string_view text, Record& root) {
    TextParser(document, text).read_records(root, 0);
}

}  // namespace drawcost::fbx
