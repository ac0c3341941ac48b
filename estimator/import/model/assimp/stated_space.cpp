#include "estimator/import/model/assimp/stated_space.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>

#include "base/files/path.h"
#include "base/text/text.h"
#include "estimator/import/byte_reader.h"

namespace drawcost::inline importers {
namespace {

constexpr auto npos = std::string_view::npos;

/// What follows the first `mark`, up to `end`.
std::string_view between(std::string_view text, std::string_view mark, char end) {
    const std::size_t start = text.find(mark);
    if (start == npos) return {};
    text.remove_prefix(start + mark.size());
    return text.substr(0, text.find(end));
}

std::string_view attribute(std::string_view tag, const std::string& name) {
    const std::string_view quoted = between(tag, name + "=\"", '"');
    return quoted.empty() ? between(tag, name + "='", '\'') : quoted;
}

float positive(std::string_view number) {
    const float value = to_number<float>(trimmed(number, " \t\r\n")).value_or(0);
    return value > 0 ? value : 1;
}

/// The start of the first file in a zip archive whose name has that ending.
std::string head_in_zip(const FileData& archive, std::string_view ending) {
    constexpr std::string_view signature = "PK\3\4";
    constexpr std::size_t length = 16'384;
    const std::string_view bytes = archive.text();
    for (std::size_t at = bytes.find(signature); at != npos; at = bytes.find(signature, at + 1)) {
        ByteReader entry(archive);
        const bool is_stored = entry.seek(at + 8).u16() == 0;
        const std::uint32_t name_size = entry.seek(at + 26).u16();
        const std::uint32_t extra_size = entry.u16();
        if (!entry.rest().substr(0, name_size).ends_with(ending)) continue;
        const std::string_view packed = entry.skip(name_size + extra_size).rest().substr(0, length);
        if (is_stored) return std::string(packed);
        std::string head(length, '\0');
        z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                        .avail_in = static_cast<uInt>(packed.size()),
                        .next_out = reinterpret_cast<Bytef*>(head.data()),
                        .avail_out = length};
        if (inflateInit2(&stream, -MAX_WBITS) == Z_OK) inflate(&stream, Z_SYNC_FLUSH);
        inflateEnd(&stream);
        return head;
    }
    return {};
}

/// 3MF and AMF name their unit on the root element, and are in millimetres otherwise.
StatedSpace printer_space(const FileData& model, const std::string& root, std::string_view ending) {
    constexpr auto units = std::to_array<std::pair<std::string_view, float>>({{"micron", 1e-6F},
                                                                              {"centimeter", 0.01F},
                                                                              {"inch", 0.0254F},
                                                                              {"foot", 0.3048F},
                                                                              {"feet", 0.3048F},
                                                                              {"meter", 1}});
    const std::string head = model.text().starts_with("PK") ? head_in_zip(model, ending) : "";
    const std::string_view unit = attribute(between(head.empty() ? model.text() : head, "<" + root, '>'), "unit");
    const auto* known = std::ranges::find(units, unit, [](const auto& entry) { return entry.first; });
    return {known == units.end() ? 0.001F : known->second, true};
}

float dxf_unit(std::string_view text) {
    // The values of $INSUNITS, from "unitless" to decimetres.
    constexpr std::array<float, 15> units{1,        0.0254F,  0.3048F, 1609.344F, 0.001F, 0.01F, 1,   1000,
                                          2.54e-8F, 2.54e-5F, 0.9144F, 1e-10F,    1e-9F,  1e-6F, 0.1F};
    const std::string_view after_code = between(between(text, "$INSUNITS", '$'), "70", '$');
    const std::size_t unit = to_number<std::size_t>(trimmed(between(after_code, "\n", '\n'), " \t\r")).value_or(0);
    return unit < units.size() ? units[unit] : 1;
}

float x3d_unit(std::string_view text) {
    for (std::size_t at = text.find("<unit"); at != npos; at = text.find("<unit", at + 1))
        if (const std::string_view tag = between(text.substr(at), "<unit", '>'); attribute(tag, "category") == "length")
            return positive(attribute(tag, "conversionFactor"));
    return 1;
}

/// As in: Metric (key = "up") {string {"z"}}
std::string_view opengex_metric(std::string_view text, std::string_view key) {
    const std::string_view structure = between(text, key, '}');
    return structure.substr(structure.rfind('{') + 1);
}

}  // namespace

StatedSpace stated_space(const FileData& model) {
    const std::string extension = extension_of(model.path);
    if (extension == ".3mf") return printer_space(model, "model", ".model");
    if (extension == ".amf") return printer_space(model, "amf", ".amf");
    if (extension == ".dxf") return {dxf_unit(model.text())};
    if (extension == ".x3d") return {x3d_unit(model.text())};
    if (extension == ".ogex")
        return {positive(opengex_metric(model.text(), "\"distance\")")),
                opengex_metric(model.text(), "\"up\")").find('y') == npos};
    return {.z_up = extension == ".blend"};
}

}  // namespace drawcost::inline importers
