#include "estimator/import/shader/unity/passes.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "estimator/import/shader/unity/pragmas.h"

namespace drawcost::unity {
namespace {

void add_pragmas(TokenSpan code, const ShaderSource& source, const Editor& editor, std::vector<TokenSpan>& pragmas,
                 std::set<const Token*>& seen) {
    if (!seen.insert(code.data()).second) return;
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (!code[i].starts_directive()) continue;
        const TokenSpan line = line_from(code, i);
        if (token_at(line, 1) == "pragma") pragmas.push_back(line);
        const auto name = token_at(line, 1) == "include_with_pragmas" ? include_name(line.subspan(2)) : std::nullopt;
        if (!name) continue;
        const auto beside = source.sources->find_include(name->name, false, line[0].where().file);
        const auto text =
            beside ? TokenSpan(source.sources->open(beside->path).tokens) : editor.find_include(name->name, line[0]);
        if (text) add_pragmas(*text, source, editor, pragmas, seen);
    }
}

/// The editor's passes, those of deferred rendering, and those that an effect must ask for.
bool is_never_drawn(const LabPass& pass) {
    return Token{pass.tag("lightmode")}.is_any({"meta", "deferred", "prepassbase", "prepassfinal", "universalgbuffer",
                                                "depthnormals", "depthnormalsonly", "motionvectors", "xrmotionvectors",
                                                "scenepickingpass", "sceneselectionpass", "picking", "never",
                                                "shadowcollector"});
}

bool runs_on(const DrawnPass& pass, Api api) {
    const std::string renderer = api == Api::gles ? "gles3" : "vulkan";
    const auto only = pass.pragma("only_renderers");
    const auto except = pass.pragma("exclude_renderers");
    return (!only || std::ranges::count(*only, renderer) > 0) &&
           (!except || std::ranges::count(*except, renderer) == 0);
}

ChosenSubShader drawn_passes(const LabSubShader& sub_shader, const ShaderSource& source, const Editor& editor) {
    const auto has_mode = [&](const char* mode) {
        return std::ranges::any_of(sub_shader.passes,
                                   [&](const LabPass& pass) { return pass.tag("lightmode") == mode; });
    };
    const bool has_drawn = !std::ranges::all_of(sub_shader.passes, is_never_drawn);
    ChosenSubShader chosen{&sub_shader};
    std::set<std::string> names;
    int number = 0;
    for (const LabPass& pass : sub_shader.passes) {
        ++number;
        // A lit shader's 2D pass is only its fallback.
        if (has_drawn && (is_never_drawn(pass) || (pass.tag("lightmode") == "universal2d" && has_mode("depthonly"))))
            continue;
        DrawnPass& drawn = chosen.passes.emplace_back(
            DrawnPass{&pass, pass.name, pass.is_cg ? sub_shader.cg_includes : sub_shader.hlsl_includes});
        if (pass.name.empty() || !names.insert(pass.name).second)
            drawn.name += fmt::format("{}#{}", pass.name.empty() ? "" : " ", number);
        std::set<const Token*> seen;
        for (const TokenSpan block : drawn.includes) add_pragmas(block, source, editor, drawn.pragmas, seen);
        add_pragmas(pass.program, source, editor, drawn.pragmas, seen);
    }
    return chosen;
}

}  // namespace

std::optional<std::vector<std::string>> DrawnPass::pragma(std::string_view wanted) const {
    std::optional<std::vector<std::string>> words;
    for (const TokenSpan line : pragmas)
        if (token_at(line, 2) == wanted) words = pragma_arguments(line);
    return words;
}

ChosenSubShader choose_sub_shader(const ShaderLab& lab, const ShaderSource& source, const Editor& editor) {
    if (lab.sub_shaders.empty())
        throw InputError(
            {source.path()},
            lab.has_fallback ? "has no SubShader, and draws with its Fallback; price that shader" : "has no SubShader",
            lab.has_fallback ? ErrorKind::unsupported : ErrorKind::fault);
    const Pipeline& pipeline = editor.pipeline();
    for (const LabSubShader& sub_shader : lab.sub_shaders) {
        const std::string tag = sub_shader.tag("renderpipeline");
        const bool is_known = static_cast<bool>(pipeline.quality);
        if (tag.starts_with("hd") || (!tag.empty() && is_known && !pipeline.is_scriptable())) continue;
        ChosenSubShader chosen = drawn_passes(sub_shader, source, editor);
        if (std::ranges::all_of(chosen.passes, [&](const DrawnPass& pass) { return runs_on(pass, editor.api()); }))
            return chosen;
    }
    return drawn_passes(lab.sub_shaders.front(), source, editor);
}

}  // namespace drawcost::unity
