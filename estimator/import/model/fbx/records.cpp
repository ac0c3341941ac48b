#include "estimator/import/model/fbx/records.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/input_error.h"
#include "base/text/text.h"
#include "estimator/import/model/convert/fbx_job.h"

namespace drawcost::fbx {
namespace {

template <class Stored>
Stored load(std::string_view bytes, bool big_endian) {
    std::array<char, sizeof(Stored)> copy{};
    bytes.copy(copy.data(), copy.size());
    if (big_endian) std::ranges::reverse(copy);
    return std::bit_cast<Stored>(copy);
}

/// A value out of range becomes the nearest one, which the checks of indices then refuse.
template <class Number>
Number narrowed(double value) {
    if (std::isnan(value)) return std::numeric_limits<Number>::quiet_NaN();
    return static_cast<Number>(
        std::clamp<double>(value, std::numeric_limits<Number>::lowest(), std::numeric_limits<Number>::max()));
}

template <class Stored, class Number>
void append_all(std::string_view bytes, bool big_endian, std::vector<Number>& numbers) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Stored))
        numbers.push_back(narrowed<Number>(static_cast<double>(load<Stored>(bytes.substr(at), big_endian))));
}

/// Old exporters print what is not finite as "1.#INF" or "-1.#IND", and flags as letters.
std::optional<double> number_in(std::string_view word) {
    if (const std::optional<double> number = to_number<double>(word.substr(word.starts_with('+') ? 1 : 0)))
        return number;
    if (word.find('#') != std::string_view::npos) return std::numeric_limits<double>::quiet_NaN();
    if (word == "T" || word == "Y") return 1;
    if (word == "F" || word == "N") return 0;
    return std::nullopt;
}

}  // namespace

std::size_t size_of_type(char type) {
    if (std::string_view("CBZbc").find(type) != std::string_view::npos) return 1;
    if (type == 'Y') return 2;
    if (std::string_view("IFif").find(type) != std::string_view::npos) return 4;
    return std::string_view("DLdl").find(type) != std::string_view::npos ? 8 : 0;
}

const Record& Record::operator[](std::string_view child) const {
    static const Record none;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? none : *found;
}

std::string_view Record::text(std::size_t index) const {
    return index < values.size() && values[index].is_text() ? values[index].bytes : std::string_view();
}

Document::Document(const FileData& file) : file_(&file), is_binary_(file.text().starts_with(binary_fbx_signature)) {
    if (is_binary_) {
        version_ = parse_binary(file, root_);
        return;
    }
    parse_text(*this, without_byte_order_mark(file.text()), root_);
    version_ = narrowed<int>(number(root_["FBXHeaderExtension"]["FBXVersion"], 0, 0));
}

void Document::fail(std::string_view at, const std::string& reason) const {
    const std::string_view before =
        file_->text().substr(0, at.data() ? static_cast<std::size_t>(at.data() - file_->text().data()) : 0);
    const bool has_line = !is_binary_ && at.data() != nullptr;
    throw InputError({file_->path, has_line ? static_cast<int>(std::ranges::count(before, '\n')) + 1 : 0}, reason);
}

std::string Document::inflated(const Value& value, std::size_t size) const {
    constexpr std::size_t best_ratio = 1032;  // Of deflate.
    std::string bytes(std::min(size, value.bytes.size() * best_ratio), '\0');
    uLongf length = bytes.size();
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &length,
                                  reinterpret_cast<const Bytef*>(value.bytes.data()), value.bytes.size());
    if (status != Z_OK || length != size) fail(value.bytes, "is damaged: a compressed array cannot be unpacked");
    return bytes;
}

template <class Number>
void Document::append(const Value& value, std::vector<Number>& numbers) const {
    if (value.is_text() || value.count == 0) return;
    if (value.type == Value::word || value.type == Value::word_list) {
        const std::string_view text = value.bytes;
        const auto is_gap = [](char letter) { return letter == ',' || static_cast<unsigned char>(letter) <= ' '; };
        const std::size_t before = numbers.size();
        for (const auto* at = text.begin(); (at = std::find_if_not(at, text.end(), is_gap)) != text.end();) {
            const std::string_view word(
                at, *at == ';' ? std::find(at, text.end(), '\n') : std::find_if(at, text.end(), is_gap));
            at = word.end();
            if (word[0] == ';') continue;
            const std::optional<double> number = number_in(word);
            if (!number) fail(word, fmt::format("is damaged: '{:.40}' is not a number", word));
            numbers.push_back(narrowed<Number>(*number));
        }
        if (numbers.size() - before < value.count)
            fail(text,
                 fmt::format("is damaged: an array has {} of its {} numbers", numbers.size() - before, value.count));
        return;
    }
    const std::string unpacked = value.deflated ? inflated(value, value.count * size_of_type(value.type)) : "";
    const std::string_view bytes = value.deflated ? unpacked : value.bytes;
    if (value.count > 1) numbers.reserve(numbers.size() + value.count);
    switch (value.type) {
        case 'D':
        case 'd': append_all<double>(bytes, value.big_endian, numbers); break;
        case 'F':
        case 'f': append_all<float>(bytes, value.big_endian, numbers); break;
        case 'L':
        case 'l': append_all<std::int64_t>(bytes, value.big_endian, numbers); break;
        case 'I':
        case 'i': append_all<std::int32_t>(bytes, value.big_endian, numbers); break;
        case 'Y': append_all<std::int16_t>(bytes, value.big_endian, numbers); break;
        default: append_all<std::uint8_t>(bytes, false, numbers);
    }
}

template <class Number>
std::vector<Number> Document::numbers(const Record& record) const {
    std::vector<Number> all;
    for (const Value& value : record.values) append(value, all);
    return all;
}
template std::vector<float> Document::numbers(const Record&) const;
template std::vector<std::int32_t> Document::numbers(const Record&) const;

double Document::number(const Record& record, std::size_t index, double fallback) const {
    std::vector<double> all;
    if (index < record.values.size()) append(record.values[index], all);
    return all.empty() || !std::isfinite(all[0]) ? fallback : all[0];
}

std::string Document::identity(const Value& value) {
    if (value.type == 'L') return std::to_string(load<std::int64_t>(value.bytes, value.big_endian));
    if (value.type == 'I') return std::to_string(load<std::int32_t>(value.bytes, value.big_endian));
    return std::string(value.bytes);
}

}  // namespace drawcost::fbx
