#include "estimator/import/shader/glsl/modernize.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "estimator/import/shader/glsl/style.h"
#include "estimator/import/shader/spirv/debug_info.h"
#include "estimator/import/shader/text/declarations.h"
#include "estimator/import/shader/text/survey.h"

namespace drawcost::inline shader_import {
namespace {

bool is_basic_type(const Token& token) {
    return is_float_type(token) || token.is_any({"void", "bool", "int", "uint"}) || token.text.starts_with("sampler") ||
           (token.text.size() == 5 && token.text.substr(1, 3) == "vec");
}

/// "texture2DProjLodEXT" is now "textureProjLod". Empty for any other name.
std::string modern_lookup(std::string_view name) {
    for (const std::string_view suffix : {"EXT", "ARB", "OES"})
        if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    for (const std::string_view start :
         {"texture1D", "texture2DRect", "texture2DArray", "texture2D", "texture3D", "textureCube", "shadow2D"}) {
        if (!name.starts_with(start)) continue;
        const Token rest{name.substr(start.size())};
        if (rest.is_any({"", "Proj", "Lod", "ProjLod", "Grad", "ProjGrad"})) return fmt::format("texture{}", rest.text);
    }
    return {};
}

void modernize_lookups(Code& code, GlslVersion target) {
    WordSet own_functions;
    for (const Declaration& declaration : declarations_of(code.tokens))
        if (declaration.is_function()) own_functions.add(declaration.tokens.subspan(declaration.parameters - 1, 1));

    Tokens out;
    std::vector<std::size_t> widened_until;
    for (std::size_t i = 0; i < code.tokens.size(); ++i) {
        Token token = code.tokens[i];
        const bool is_call = token.is_word() && token_at(code.tokens, i + 1) == "(" && !own_functions.has(token.text);
        if (std::string modern = is_call ? modern_lookup(token.text) : ""; !modern.empty()) {
            // On the desktop, the old depth comparison gave four equal values.
            if (token.text.starts_with("shadow") && !target.is_es()) {
                append(out, code.write("vec4(", token));
                widened_until.push_back(closing_bracket(code.tokens, i + 1));
            }
            token.text = code.keep(std::move(modern));
        }
        out.push_back(token);
        if (!widened_until.empty() && widened_until.back() == i) {
            out.push_back(token);
            widened_until.pop_back();
        }
    }
    code.tokens = std::move(out);
}

void declare_color_outputs(Code& code, GlslVersion target) {
    const std::string_view precision = target.is_es() ? "mediump" : "";
    if (mentions(code.tokens, "gl_FragColor")) {
        code.rename("gl_FragColor", fmt::format("{}gl_FragColor", renamed_prefix));
        code.prepend(fmt::format("out {} vec4 {}gl_FragColor;", precision, renamed_prefix));
    } else if (mentions(code.tokens, "gl_FragData")) {
        code.rename("gl_FragData", fmt::format("{}gl_FragData", renamed_prefix));
        code.prepend(fmt::format("out {} vec4 {}gl_FragData[gl_MaxDrawBuffers];", precision, renamed_prefix));
    }
}

}  // namespace

void avoid_later_names(Code& code, GlslVersion target) {
    const bool has_old_lookup = mentions(code.tokens, "texture2D") || mentions(code.tokens, "textureCube");
    std::set<std::string_view> taken;
    for (std::size_t i = 1; i < code.tokens.size(); ++i) {
        const Token& name = code.tokens[i];
        if (!name.is_word() || !is_basic_type(code.tokens[i - 1])) continue;
        const bool is_keyword = name.is_any(
            {"sample",     "patch",     "buffer",   "shared",   "smooth",    "flat",      "centroid",  "precise",
             "subroutine", "coherent",  "restrict", "readonly", "writeonly", "filter",    "active",    "common",
             "partition",  "resource",  "input",    "output",   "half",      "fixed",     "long",      "short",
             "external",   "interface", "template", "class",    "this",      "attribute", "union",     "cast",
             "public",     "static",    "unsigned", "double",   "layout",    "volatile",  "invariant", "inline",
             "noinline",   "enum",      "typedef",  "goto",     "extern",    "sizeof",    "namespace", "using",
             "asm",        "superp",    "sampler"});
        // A variable called `texture` hides the function that `texture2D` becomes.
        const bool is_function = token_at(code.tokens, i + 1) == "(";
        const bool hides_lookup = name == "texture" && (is_function || has_old_lookup);
        // Desktop GLSL lets a shader define a built-in function again; GLSL ES does not.
        const bool redefines =
            is_function && target.is_es() &&
            name.is_any({"round",        "roundEven",   "trunc",         "modf",      "isnan",
                         "isinf",        "sinh",        "cosh",          "tanh",      "asinh",
                         "acosh",        "atanh",       "inverse",       "transpose", "determinant",
                         "outerProduct", "fma",         "frexp",         "ldexp",     "textureLod",
                         "texelFetch",   "textureSize", "textureGather", "bitCount",  "bitfieldExtract"});
        if (is_keyword || hides_lookup || redefines) taken.insert(name.text);
    }
    for (const std::string_view name : taken) code.rename(name, fmt::format("{}{}", renamed_prefix, name));
}

void modernize(Code& code, Stage stage, GlslVersion target) {
    code.rename("attribute", "in");
    code.rename("varying", stage == Stage::vertex ? "out" : "in");
    code.rename("gl_FragDepthEXT", "gl_FragDepth");
    modernize_lookups(code, target);
    if (stage == Stage::fragment) declare_color_outputs(code, target);
}

void expand_ftransform(Code& code) {
    if (!mentions(code.tokens, "ftransform")) return;
    Tokens out;
    for (std::size_t i = 0; i < code.tokens.size(); ++i) {
        if (code.tokens[i] == "ftransform" && token_at(code.tokens, i + 1) == "(") {
            append(out, code.write("(gl_ModelViewProjectionMatrix * gl_Vertex)", code.tokens[i]));
            i = closing_bracket(code.tokens, i + 1);
        } else {
            out.push_back(code.tokens[i]);
        }
    }
    code.tokens = std::move(out);
}

}  // namespace drawcost::inline shader_import
