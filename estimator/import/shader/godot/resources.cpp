#include "estimator/import/shader/godot/resources.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/files/path.h"
#include "base/input_error.h"
#include "base/text/text.h"

namespace drawcost::inline shader_import {
namespace {

constexpr std::size_t none = std::string_view::npos;

struct Heading {
    std::string_view text;  ///< From the `[` to the end of the line.
    std::size_t end = 0;
};

/// The next section from `start` that defines a shader. An `ext_resource` only names one.
std::optional<Heading> find_heading(std::string_view text, std::size_t start) {
    constexpr std::string_view type_end = "Shader\"";
    for (std::size_t at = text.find(type_end, start); at != none; at = text.find(type_end, at)) {
        const std::size_t begin = text.rfind('\n', at) + 1;
        at = std::min(text.find('\n', at), text.size());
        const std::string_view line = without_byte_order_mark(text.substr(begin, at - begin));
        if ((line.starts_with("[sub_resource ") || line.starts_with("[gd_resource ")) &&
            (line.find(" type=\"Shader\"") != none || line.find(" type=\"VisualShader\"") != none))
            return Heading{line, at};
    }
    return std::nullopt;
}

std::string id_in(std::string_view heading) {
    constexpr std::string_view key = " id=";
    const std::size_t at = heading.find(key);
    return at == none ? "" : std::string(trimmed(heading.substr(at + key.size()), "\"] \r"));
}

}  // namespace

bool is_godot_resource(const std::string& path) {
    const std::string extension = extension_of(path);
    return extension == ".tres" || extension == ".tscn";
}

bool has_embedded_shader(std::string_view text) { return find_heading(text, 0).has_value(); }

std::vector<EmbeddedShader> shaders_embedded_in(const FileData& file) {
    constexpr std::string_view code_key = "\ncode = \"";
    constexpr std::size_t most_shaders = 256;
    const std::string_view text = file.text();
    std::vector<EmbeddedShader> shaders;
    const auto line_of = [&](std::size_t at) {
        return 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
    };
    std::size_t count = 0;
    for (auto heading = find_heading(text, 0); heading; heading = find_heading(text, heading->end)) {
        if (++count > most_shaders)
            throw InputError({file.path}, fmt::format("holds more shaders than the limit of {}", most_shaders));
        // The properties of the file's own resource come last.
        const bool is_own = heading->text.starts_with("[gd_resource");
        const std::size_t section = is_own ? text.find("\n[resource]", heading->end) : heading->end;
        const std::size_t key = text.find(code_key, section);
        if (key == none || key > text.find("\n[", section + 1)) {
            if (heading->text.find("VisualShader") == none) continue;
            throw InputError(
                {file.path, line_of(heading->end)},
                "is a Godot visual shader that was saved without its code; price its generated code as a .gdshader",
                ErrorKind::unsupported);
        }
        std::size_t at = key + code_key.size();
        std::string code(static_cast<std::size_t>(line_of(at)) - 1, '\n');
        for (; at < text.size() && text[at] != '"'; ++at) {
            const bool is_escaped = text[at] == '\\' && at + 1 < text.size();
            if (is_escaped) ++at;
            const std::size_t control = is_escaped ? std::string_view("ntr").find(text[at]) : none;
            code += control == none ? text[at] : std::string_view("\n\t\r")[control];
        }
        if (at == text.size()) throw InputError({file.path, line_of(key + 1)}, "this shader's code is cut off");
        if (code.find_first_not_of(" \t\r\n") != none) shaders.push_back({id_in(heading->text), std::move(code)});
    }
    return shaders;
}

}  // namespace drawcost::inline shader_import
