#include "estimator/import/shader/file_kinds.h"

#include <algorithm>
#include <array>

#include "base/files/path.h"
#include "base/text/text.h"
#include "estimator/import/shader/godot/resources.h"
#include "estimator/import/shader/other_languages.h"
#include "estimator/import/shader/spirv/spirv_file.h"
#include "estimator/import/shader/unity/built_programs.h"

namespace drawcost::inline shader_import {
namespace {

constexpr std::string_view header_extensions = " .hlsli .hlslinc .fxh .ush .cginc .glslinc .glslh .gdshaderinc ";
constexpr std::string_view own_extensions =
    " .vert .tesc .tese .geom .frag .glsl .essl .glsles .glslv .glslf .glslg .vshader .fshader .gshader .vertexshader"
    " .fragmentshader .pixelshader .spv .hlsl .usf .compute .gdshader .rgen .rint .rahit .rchit .rmiss .rcall ";
constexpr std::string_view shared_extensions =
    " .vs .fs .ps .gs .hs .ds .cs .tcs .tes .vsh .fsh .psh .gsh .csh .vp .fp .vtx .frg .pix .vertex .fragment .pixel"
    " .geometry .comp .mesh .task .fx .cg .cgfx .effect .chunk .sc .mat .shader .slang .tres .tscn ";

/// The start of a file as tokens of `storage`. It need not be C-like text, so nothing here is an error.
Tokens first_tokens(std::string_view content, std::string& storage) {
    constexpr std::size_t enough = std::size_t{64} << 10;
    storage = without_byte_order_mark(content.substr(0, enough));
    // UTF-16 is refused with its cause once it is known for a shader.
    if (storage.starts_with("\xFF\xFE") || storage.starts_with("\xFE\xFF")) std::erase(storage.erase(0, 2), '\0');
    if (storage.find('\0') < storage.size() - 1) return {};
    storage += "\n*/";
    return tokenize(storage);
}

/// How programs, documents and data start, which may quote shaders or have a `float3` of their own.
bool starts_as_something_else(TokenSpan tokens) {
    std::size_t at = 0;
    for (; at < tokens.size() && tokens[at].starts_directive(); at += line_from(tokens, at).size()) {
        if (token_at(tokens, at + 1) == "!") return true;
        if (token_at(tokens, at + 1).is_any({"version", "include", "extension"})) return false;
    }
    const Token& first = token_at(tokens, at);
    if (first == "[")
        return token_at(tokens, at + 1).is_any({"<", "assembly", "gd_resource", "System", "Serializable"});
    // HLSL has namespaces too, but seldom these words.
    if (first.is_any({"namespace", "module", "import"}))
        return std::ranges::any_of(
            tokens, [](const Token& token) { return token.is_any({"using", "class", "let", "val", "def", "where"}); });
    return first.is_any(
        {"%", "<", "{", "(", "--", "using", "global", "open", "let", "package", "object", "val", "public", "internal"});
}

bool has_shader_syntax(TokenSpan tokens) {
    // The first word is all there is to tell a shader by when it is cut off.
    if (token_at(tokens, 0).is_any({"void", "precision", "uniform", "attribute", "varying", "layout"})) return true;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& next = token_at(tokens, i + 1);
        const Token& third = token_at(tokens, i + 2);
        if (tokens[i].starts_directive() && !next.spaced &&
            ((next == "version" && third.kind == TokenKind::number) ||
             (next == "include" && (third.kind == TokenKind::string || third.is_any({"<", "."})))))
            return true;
        if (tokens[i] == "void" && next == "main" && third == "(") return true;
        if (tokens[i].is_any({"vec2", "vec3", "vec4", "mat4", "float2", "float3", "float4", "float4x4", "half2",
                              "half3", "half4", "sampler2D", "Texture2D", "cbuffer", "technique", "technique10",
                              "technique11", "uniform", "varying"}) &&
            next.is_word() && third.is_any({";", ":", "(", ")", ",", "=", "{", "[", "float", "vec2", "vec3", "vec4"}))
            return true;
        if (tokens[i].is_any({"gl_Position", "gl_FragColor", "numthreads", "local_size_x", "shader_type", "SubShader",
                              "CCEffect", "CCProgram", "SV_Target", "SV_TARGET"}))
            return true;
    }
    return false;
}

}  // namespace

ShaderName shader_name(const std::string& path) {
    const std::string extension = extension_of(path);
    // Unity loads a file as text only under such a name as "blur.frag.txt", which notes on a shader may have too.
    if (extension == ".txt")
        return std::min(ShaderName::maybe, shader_name(path.substr(0, path.size() - extension.size())));
    if (has_extension(path, own_extensions) || is_header(path) || is_other_language_extension(extension))
        return ShaderName::yes;
    return has_extension(path, shared_extensions) || unity::is_in_shader_cache(path) ? ShaderName::maybe
                                                                                     : ShaderName::no;
}

bool is_header(const std::string& path) { return has_extension(path, header_extensions); }

bool holds_shader(const std::string& path, std::string_view content) {
    if (unity::is_in_shader_cache(path)) return unity::is_cached_program(content);
    if (is_godot_resource(path)) return has_embedded_shader(content);
    if (starts_as_spirv({path, std::as_bytes(std::span(content))}) || content.starts_with("DXBC")) return true;
    const std::string extension = extension_of(path);
    const auto says = [&](std::string_view word) { return content.find(word) != std::string_view::npos; };
    // Projects have these by the thousand, and nearly all are C# and Unity's materials.
    if (extension == ".cs" && !says("local_size_x") && !says("numthreads")) return false;
    if (extension == ".mat" && !says("MaterialInputs")) return false;

    if (content.empty()) return has_extension(path, " .vs .vsh .fsh .psh .comp .shader ");

    std::string storage;
    const Tokens tokens = first_tokens(content, storage);
    if (starts_as_other_language(tokens)) return true;
    return (extension == ".slang" || !starts_as_something_else(tokens)) && has_shader_syntax(tokens);
}

}  // namespace drawcost::inline shader_import
