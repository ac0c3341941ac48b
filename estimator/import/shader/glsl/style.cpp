#include "estimator/import/shader/glsl/style.h"

#include <algorithm>

#include "estimator/import/shader/text/declarations.h"
#include "estimator/import/shader/text/survey.h"

namespace drawcost::inline shader_import {
namespace {

bool starts_with_any(const Token& token, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return token.text.starts_with(start); });
}

bool is_fixed_function_state(const Token& token) {
    if (!token.text.starts_with("gl_")) return false;
    return token.is_any({"gl_Vertex", "gl_Color", "gl_SecondaryColor", "gl_ClipVertex", "gl_ClipPlane", "gl_Point"}) ||
           starts_with_any(token, {"gl_ModelView", "gl_Projection", "gl_Normal", "gl_Tex", "gl_MultiTex", "gl_Light",
                                   "gl_Fog", "gl_Back", "gl_FrontColor", "gl_FrontSecondary", "gl_FrontMaterial",
                                   "gl_FrontLight", "gl_EyePlane", "gl_ObjectPlane"});
}

void note_uniform(const Declaration& declaration, GlslStyle& style) {
    const std::vector<std::size_t> names = declaration.names();
    if (declaration.has("{") || names.empty()) return;
    const Token& type = declaration.tokens[names.front() - 1];
    const auto is_kind = [&](std::string_view kind) { return type.text.find(kind) <= 1; };  // After an i or a u.
    const bool is_texture = is_kind("texture1D") || is_kind("texture2D") || is_kind("texture3D") ||
                            is_kind("textureCube") || is_kind("textureBuffer");
    if (is_texture || is_kind("subpassInput") || type.is_any({"sampler", "samplerShadow"}))
        style.needs_vulkan = true;
    else if (!(is_kind("sampler") || is_kind("image")) || !mentions(declaration.tokens, "binding"))
        style.needs_opengl = true;
}

void note_declaration(const Declaration& declaration, GlslStyle& style) {
    const TokenSpan tokens = declaration.tokens;
    if (declaration.has("layout") && std::ranges::any_of(tokens.first(closing_bracket(tokens, 0)), [](const Token& t) {
            return t.is_any({"set", "push_constant", "constant_id", "input_attachment_index", "buffer_reference",
                             "local_size_x_id", "local_size_y_id"});
        }))
        style.needs_vulkan = true;
    if (declaration.has("uniform")) note_uniform(declaration, style);
    if (declaration.has("in") || declaration.has("out") || declaration.has("inout")) {
        style.has_new_syntax = true;
        const std::vector<std::size_t> names = declaration.names();
        const bool is_users = !names.empty() && tokens.front().file != nullptr &&
                              !tokens[names.front()].text.starts_with("gl_") &&
                              !tokens[names.front()].is_any({"in", "out"});
        if (declaration.has("inout") || (is_users && !mentions(tokens, "location"))) style.needs_opengl = true;
    }
}

const Token* first_float_without_precision(TokenSpan tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!is_float_type(tokens[i])) continue;
        if (token_at(tokens, i - 2) == "precision") return nullptr;
        if (tokens[i].file && !is_precision(token_at(tokens, i - 1)) && token_at(tokens, i + 1).is_word())
            return &tokens[i];
    }
    return nullptr;
}

}  // namespace

bool is_float_type(const Token& token) {
    const std::string_view text = token.text;
    return token == "float" || ((text.starts_with("vec") || text.starts_with("mat")) && text.size() >= 4 &&
                                text.find_first_not_of("234x", 3) == std::string_view::npos);
}

bool is_precision(const Token& token) { return token.is_any({"lowp", "mediump", "highp"}); }

GlslStyle style_of(TokenSpan tokens) {
    GlslStyle style;
    for (const Declaration& declaration : declarations_of(tokens))
        if (!declaration.is_function()) note_declaration(declaration, style);
    const WordSet words(tokens);
    style.has_fixed_function_state = words.has("ftransform") || std::ranges::any_of(tokens, is_fixed_function_state);
    style.has_old_syntax = words.has_any({"attribute", "varying", "gl_FragColor", "gl_FragData"}) ||
                           (!style.needs_vulkan && words.has_any({"texture2D", "textureCube", "shadow2D"}));
    style.has_low_precision = words.has_any({"mediump", "lowp"});
    style.needs_vulkan = style.needs_vulkan || words.has_any({"gl_VertexIndex", "gl_InstanceIndex", "gl_ViewIndex"});
    style.needs_opengl = style.needs_opengl || style.has_old_syntax || style.has_fixed_function_state ||
                         words.has_any({"gl_VertexID", "gl_InstanceID", "gl_ViewID_OVR", "gl_LastFragColorARM",
                                        "gl_LastFragDepthARM", "gl_LastFragStencilARM", "samplerExternalOES",
                                        "__pixel_localEXT", "__pixel_local_inEXT", "__pixel_local_outEXT"});
    style.float_without_precision = first_float_without_precision(tokens);
    return style;
}

}  // namespace drawcost::inline shader_import
