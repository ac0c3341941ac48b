// Only the size, which is all that matters once an engine has drawn it into a texture.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/input_error.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/image/engines/svg.h"

namespace drawcost::inline importers {
namespace {

std::string_view attribute(std::string_view tag, std::string_view name) {
    for (std::size_t at = tag.find(name); at != std::string_view::npos; at = tag.find(name, at + 1)) {
        const std::string_view rest = trimmed(tag.substr(at + name.size()), " \t\r\n");
        if (tag[at - 1] > ' ' || !rest.starts_with('=')) continue;
        const std::string_view value = trimmed(rest.substr(1), " \t\r\n\"'");
        return value.substr(0, value.find_first_of("\"'"));
    }
    return {};
}

double pixels_in(std::string_view length) {
    constexpr std::array<std::pair<std::string_view, double>, 6> units{
        {{"px", 1}, {"pt", 96.0 / 72}, {"pc", 16}, {"mm", 96 / 25.4}, {"cm", 96 / 2.54}, {"in", 96}}};
    for (const auto& [unit, pixels] : units)
        if (length.ends_with(unit)) return pixels * to_number<double>(length.substr(0, length.size() - 2)).value_or(0);
    return to_number<double>(length).value_or(0);
}

}  // namespace

TextureInfo read_svg_info(const FileData& file) {
    const std::string_view text = file.text().substr(std::min(file.text().find("<svg"), file.text().size()));
    const std::string_view tag = text.substr(0, text.find('>'));
    std::string box(attribute(tag, "viewBox"));
    std::ranges::replace(box, ',', ' ');
    const std::vector<std::string_view> corners = split(box, ' ');
    const auto side = [&](std::string_view name, std::size_t corner) {
        double pixels = pixels_in(attribute(tag, name));
        if (pixels <= 0 && corners.size() == 4) pixels = pixels_in(corners[corner]);
        if (std::isnan(pixels) || pixels <= 0 || pixels > 65536)
            throw InputError({file.path}, "is not an SVG image that states its size");
        return static_cast<std::uint32_t>(std::max(std::round(pixels), 1.0));
    };
    return {.container = "svg",
            .layout = {texture_format("rgba8"), side("width", 2), side("height", 3)},
            .is_source = true,
            .has_alpha = true,
            .undecoded = "SVG",
            .file_bytes = {file.bytes.size()}};
}

}  // namespace drawcost::inline importers
