#include "estimator/import/model/convert/cut_off_models.h"

#include <algorithm>
#include <vector>

#include "base/files/path.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/byte_reader.h"

namespace drawcost::inline importers {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr auto npos = std::string_view::npos;

std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    for (std::size_t start = line.find_first_not_of(blanks); start != npos;) {
        const std::size_t end = line.find_first_of(blanks, start);
        words.push_back(line.substr(start, end - start));
        start = line.find_first_not_of(blanks, end);
    }
    return words;
}

/// The words of the next line, which must have an end.
std::vector<std::string_view> next_line(ByteReader& file) {
    const std::string_view line = file.take(file.rest().find_first_of("\r\n"));
    file.skip(file.rest().starts_with("\r\n") ? 2 : 1);
    return words_of(line);
}

/// Some writers give a count as "3.0".
std::uint64_t number_of(std::string_view word) {
    return to_number<std::uint32_t>(word.substr(0, word.find_first_not_of("0123456789"))).value_or(0);
}

std::uint64_t count_words(std::string_view text) {
    std::uint64_t count = 0;
    bool in_word = false;
    for (const char letter : text) {
        count += letter > ' ' && !in_word ? 1 : 0;
        in_word = letter > ' ';
    }
    return count;
}

/// OBJ has no counts and no end mark, so a cut shows only before the first face or in the middle of a line.
void check_obj(const ByteReader& file) {
    const std::string_view text = without_byte_order_mark(file.rest());
    bool has_elements = false;
    for (std::size_t at = text.find_first_of("flp"); at != npos && !has_elements;
         at = text.find_first_of("flp", at + 1)) {
        const std::size_t before = at == 0 ? npos : text.find_last_not_of(" \t", at - 1);
        has_elements = (before == npos || text[before] == '\n' || text[before] == '\r') && at + 1 < text.size() &&
                       (text[at + 1] == ' ' || text[at + 1] == '\t');
    }
    if (!has_elements) file.fail("has no faces: it is cut off, or is not an OBJ model");

    const std::string_view last_line = text.substr(text.find_last_of("\r\n") + 1);
    const std::vector<std::string_view> words = words_of(last_line.substr(0, last_line.find('#')));
    if (words.empty()) return;
    const auto slashes = [](std::string_view corner) { return std::ranges::count(corner, '/'); };
    const bool half_a_face = words[0] == "f" && (words.size() < 4 || slashes(words.back()) != slashes(words[1]) ||
                                                 words.back().ends_with('/') != words[1].ends_with('/'));
    if (half_a_face || words[0] == "v" || words[0] == "vt" || words[0] == "vn")
        file.fail("is cut off in its last line");
}

struct PlyElement {
    struct Property {
        std::size_t count_size = 0;  ///< Not 0 for a list.
        std::size_t size = 0;
    };
    std::uint64_t count = 0;
    std::vector<Property> properties;
};

std::size_t ply_size(std::string_view type) {
    if (type.ends_with("char") || type.ends_with("int8")) return 1;
    if (type.ends_with("short") || type.ends_with("16")) return 2;
    return type == "double" || type.ends_with("64") ? 8 : 4;
}

void walk_ply_body(ByteReader& file, const std::vector<PlyElement>& elements, bool is_text) {
    const auto next_number = [&file] {
        file.skip(file.rest().find_first_not_of(blanks));
        return number_of(file.take(std::min<std::size_t>(file.rest().find_first_of(blanks), file.left())));
    };
    for (const PlyElement& element : elements) {
        for (std::uint64_t item = 0; item < element.count && !element.properties.empty(); ++item) {
            for (const PlyElement::Property& property : element.properties) {
                std::uint64_t values = 1;
                if (property.count_size > 0) values = is_text ? next_number() : file.number(property.count_size);
                if (!is_text) file.skip(values * property.size);
                for (; is_text && values > 0; --values) next_number();
            }
        }
    }
}

void check_ply(ByteReader& file) {
    std::vector<PlyElement> elements;
    bool is_text = true;
    while (true) {
        const std::vector<std::string_view> words = next_line(file);
        if (!words.empty() && words[0] == "end_header") break;
        if (words.size() < 3) continue;
        if (words[0] == "format") {
            is_text = words[1] == "ascii";
            file.big_endian = words[1] == "binary_big_endian";
        }
        if (words[0] == "element") elements.push_back({number_of(words[2])});
        if (words[0] != "property" || elements.empty()) continue;
        const bool is_list = words[1] == "list" && words.size() > 3;
        elements.back().properties.push_back({is_list ? ply_size(words[2]) : 0, ply_size(words[is_list ? 3 : 1])});
    }
    walk_ply_body(file, elements, is_text);
}

/// The header counts vertices, of at least three numbers each, and faces, of at least four.
void check_off(ByteReader& file) {
    std::vector<std::string_view> words;
    while (words.size() < 2 || words[0].starts_with('#')) {
        words = next_line(file);
        if (!words.empty() && words[0].ends_with("OFF")) words.erase(words.begin());
    }
    if (count_words(file.rest()) < number_of(words[0]) * 3 + number_of(words[1]) * 4) file.cut_off();
}

/// A text format, and a word that its last line holds.
struct Ending {
    std::string_view extension;
    std::string_view word;
};
constexpr auto endings = std::to_array<Ending>({{".stl", "endsolid"},
                                                {".dxf", "eof"},
                                                {".smd", "end"},
                                                {".ifc", "end-iso-10303-21"},
                                                {".x3d", "</x3d>"},
                                                {".ac", "kids"}});

void check_ending(const ByteReader& file, const std::string& extension) {
    const auto* ending = std::ranges::find(endings, extension, &Ending::extension);
    if (ending == endings.end()) return;
    std::string_view text = file.rest().substr(0, file.rest().find_last_not_of(blanks) + 1);
    // Comments may follow the end of an XML file.
    if (extension != ".x3d") text.remove_prefix(text.find_last_of("\r\n") + 1);
    if (lower_case(text).find(ending->word) == npos)
        file.fail("is cut off: it does not end with '" + std::string(ending->word) + "'");
}

}  // namespace

void refuse_if_cut_off(const FileData& model) {
    const std::string extension = extension_of(model.path);
    ByteReader file(model);
    const bool is_text = model.text().substr(0, 4096).find('\0') == npos;
    if (extension == ".ply" && lower_case(model.text().substr(0, 8)).find("ply") != npos) {
        check_ply(file);
    } else if (extension == ".stl" && !is_text) {
        constexpr std::uint64_t triangle_size = 50;
        file.skip(file.seek(80).u32() * triangle_size);
    } else if (is_text) {
        if (extension == ".obj") check_obj(file);
        if (extension == ".off") check_off(file);
        check_ending(file, extension);
    }
}

}  // namespace drawcost::inline importers
