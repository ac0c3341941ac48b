#include "estimator/import/shader/glsl/targets.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "estimator/import/shader/glsl/extensions.h"

namespace drawcost::inline shader_import {
namespace {

/// With these, GLSL 4.00 has all that most 4.50 shaders use.
constexpr std::array<std::string_view, 4> shortcut_extensions{
    "GL_ARB_shading_language_420pack", "GL_ARB_separate_shader_objects", "GL_ARB_enhanced_layouts",
    "GL_ARB_shading_language_packing"};

/// An extension that glslang lacks is a fault only if the shader goes on to use it, so none is required.
std::vector<std::string_view> extensions_of(const Preprocessed& text) {
    std::vector<std::string_view> names;
    for (const TokenSpan line : text.directives) {
        const std::string_view name = token_at(line, 2).text;
        if (line[1] == "extension" && name != "all" && line.back() != "disable" && !is_replaced_extension(name))
            names.push_back(name);
    }
    return names;
}

bool may_need_version_450(const Token& token, Stage stage) {
    const std::string_view word = token.text;
    if (!token.is_word()) return false;
    if (word.starts_with("dFd") || word.starts_with("fwidth"))
        return word.ends_with("Fine") || word.ends_with("Coarse");
    if (word.starts_with("gl_Base") || word.starts_with("textureQuery") ||
        token.is_any({"textureSamples", "imageSamples", "gl_HelperInvocation", "gl_CullDistance", "gl_DrawID"}))
        return true;
    return stage != Stage::compute &&
           (word.find("image") <= 1 || word.starts_with("atomic") ||
            token.is_any({"buffer", "early_fragment_tests", "gl_ViewportIndex", "gl_Layer"}));
}

/// glslang builds a table of built-in functions for each version that a process meets, and that of 4.00 takes half as
/// long as that of 4.50. The code is the same. A shortcut that fails costs that time twice, so it must seldom be tried
/// in vain.
bool has_shortcut(const Preprocessed& text, Stage stage) {
    const auto is_built_in = [](std::string_view name) { return std::ranges::count(shortcut_extensions, name) > 0; };
    return std::ranges::all_of(extensions_of(text), is_built_in) &&
           std::ranges::none_of(text.code.tokens,
                                [&](const Token& token) { return may_need_version_450(token, stage); });
}

}  // namespace

std::vector<Target> targets_for(GlslVersion own, const Preprocessed& text, const GlslStyle& style, Stage stage) {
    std::vector<Target> targets;
    const auto add = [&](const Target& target) {
        if (std::ranges::count(targets, target) == 0) targets.push_back(target);
    };
    // Drivers accept more than a version promises, and engines rely on that; so after its own version, a later one.
    const GlslVersion later = own.is_es() ? glsl_es_320 : std::max(own, glsl_450);
    const auto add_versions = [&](FrontEnd front_end, GlslVersion first) {
        const GlslVersion earlier = stage == Stage::compute ? glsl_430 : glsl_400;
        if (first > earlier && has_shortcut(text, stage)) add({front_end, earlier, true});
        // 3.20 has all of 3.10 and starts as fast, so a batch that needs both pays for one.
        if (first == glsl_es_310) add({front_end, glsl_es_320, true});
        add({front_end, first});
        add({front_end, later});
    };
    // GLSL ES 3.00 starts so much faster than 3.10 that it is worth trying blind.
    if (own.is_es() && own > glsl_es_300 && (stage == Stage::vertex || stage == Stage::fragment) &&
        extensions_of(text).empty())
        add({FrontEnd::opengl, glsl_es_300, true});
    // Each front end has its own tables too, and GLSL ES is mostly written for OpenGL.
    if (own.is_es() && own > glsl_es_300 && !style.needs_vulkan) add({FrontEnd::opengl, glsl_es_320, true});
    // Desktop GLSL keeps `mediump` only by Vulkan's rules.
    if (style.needs_vulkan || (own.suits_vulkan() && !style.needs_opengl) ||
        (!own.is_es() && style.has_low_precision && !style.has_fixed_function_state))
        add_versions(FrontEnd::vulkan, own.is_es() ? std::max(own, glsl_es_310) : later);
    if (!style.needs_vulkan) add_versions(FrontEnd::opengl, own);
    return targets;
}

std::vector<std::string> header_for(const Target& target, const Preprocessed& text, const GlslStyle& style,
                                    Stage stage) {
    const GlslVersion version = target.version;
    std::string_view profile;
    if (version.number >= 150) profile = style.has_fixed_function_state ? "compatibility" : "core";
    if (version.is_es()) profile = version.is_modern() ? "es" : "";
    std::vector<std::string> header{fmt::format("#version {} {}", version.number, profile)};

    std::vector<std::string_view> extensions = extensions_of(text);
    if (target.is_shortcut && !version.is_es())
        extensions.assign(shortcut_extensions.begin(), shortcut_extensions.end());
    for (const std::string_view name : extensions) header.push_back(fmt::format("#extension {} : enable", name));
    for (const TokenSpan line : text.directives)
        if (line[1] == "pragma" && token_at(line, 2).text.starts_with("use_") && target.front_end == FrontEnd::vulkan)
            header.push_back(spelling(line));
    if (version.is_es() && stage == Stage::fragment) header.emplace_back("precision highp float;");
    // Vulkan's defaults, which give the members their offsets.
    if (version.is_es() && target.is_shortcut && target.front_end == FrontEnd::opengl) {
        header.emplace_back("layout(std140) uniform;");
        if (version > glsl_es_300) header.emplace_back("layout(std430) buffer;");
    }
    return header;
}

}  // namespace drawcost::inline shader_import
