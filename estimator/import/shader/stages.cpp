#include "estimator/import/shader/stages.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/files/path.h"
#include "base/text/names.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {
namespace {

/// In the order of Stage.
constexpr std::array<std::string_view, 6> stage_words{
    " vert vertex vs vsh vp glslv vshader vertexshader vtx ",
    " tesc tcs hs hull ",
    " tese tes ds domain ",
    " geom geometry gs gsh glslg gshader ",
    " frag fragment fs fsh fp glslf fshader ps psh pixel pix fragmentshader pixelshader frg ",
    " comp compute cs csh ",
};

std::optional<Stage> stage_named(std::string_view word) {
    const std::string spaced = ' ' + lower_case(word) + ' ';
    for (std::size_t i = 0; i < stage_words.size(); ++i)
        if (stage_words.at(i).find(spaced) != std::string_view::npos) return static_cast<Stage>(i);
    return std::nullopt;
}

/// Without its dot, and looking past one that names only the language.
std::string stage_extension(const std::string& path) {
    std::string extension = extension_of(path);
    if (Token{extension}.is_any({".glsl", ".hlsl", ".essl", ".glsles", ".fx", ".txt"}))
        extension = extension_of(path.substr(0, path.size() - extension.size()));
    return extension.erase(0, 1);
}

}  // namespace

std::optional<Stage> stage_by_extension(const std::string& path) { return stage_named(stage_extension(path)); }

std::optional<Stage> stage_by_word(std::string_view name) {
    const auto is_lower = [&](std::size_t i) { return std::islower(static_cast<unsigned char>(name[i])) != 0; };
    const auto is_upper = [&](std::size_t i) { return std::isupper(static_cast<unsigned char>(name[i])) != 0; };
    std::size_t start = name.size();
    while (start > 0 && is_lower(start - 1)) --start;
    if (start == name.size()) {
        while (start > 0 && is_upper(start - 1)) --start;
    } else if (start > 0 && is_upper(start - 1)) {
        --start;
    }
    return stage_named(name.substr(start));
}

std::optional<Stage> stage_by_stem(const std::string& path) {
    return stage_by_word(std::string_view(path).substr(0, path.size() - extension_of(path).size()));
}

std::string_view unpriced_kind_by_extension(const std::string& path) {
    constexpr std::array<std::string_view, 6> ray_tracing{"rgen", "rint", "rahit", "rchit", "rmiss", "rcall"};
    const std::string extension = stage_extension(path);
    if (extension == "task") return "task";
    if (extension == "mesh") return "mesh";
    return std::ranges::find(ray_tracing, extension) != ray_tracing.end() ? "ray-tracing" : "";
}

Assumption guessed_stage_note(const std::string& path) {
    return {"stage", "read as a fragment shader, as neither its name nor its code says; set --stage", {path}};
}

InputError unpriced_stage_error(const std::string& path, std::string_view kind) {
    return {{path},
            fmt::format("{} shaders are not priced; only vertex, tessellation, geometry, fragment and compute ones are",
                        kind),
            ErrorKind::unsupported};
}

std::vector<Assumption> unpriced_stage_notes(const std::string& path,
                                             const std::vector<UnpricedEntryPoint>& entry_points) {
    std::vector<Assumption> notes;
    notes.reserve(entry_points.size());
    for (const auto& [name, kind] : entry_points)
        notes.push_back(
            {"stage-not-priced", fmt::format("'{}' is left out: {} shaders are not priced", name, kind), {path}, true});
    return notes;
}

}  // namespace drawcost::inline shader_import
