#include "estimator/import/shader/glsl/extensions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "estimator/import/shader/glsl/style.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {
namespace {

constexpr std::string_view tile_input = "drawcost_color_buffer";

struct BuiltIn {
    std::string_view name;
    std::string_view stand_in;  ///< After `tile_input`.
    std::string_view precision;
    std::string_view type;
    std::string_view array;
};
constexpr std::array<BuiltIn, 4> tile_built_ins{{
    {"gl_LastFragData", "_data", "mediump", "vec4", "[gl_MaxDrawBuffers]"},
    {"gl_LastFragColorARM", "_color", "mediump", "vec4", ""},
    {"gl_LastFragDepthARM", "_depth", "highp", "float", ""},
    {"gl_LastFragStencilARM", "_stencil", "lowp", "int", ""},
}};

/// One variable of a declaration, as text.
struct Variable {
    std::string type;  ///< With its precision.
    std::string name;
    std::string array;
    bool is_float = true;
};

std::vector<Variable> variables_of(const Declaration& declaration) {
    const TokenSpan tokens = declaration.tokens;
    const std::vector<std::size_t> names = declaration.names();
    if (names.empty() || declaration.is_function()) return {};
    const Token& type = tokens[names.front() - 1];
    const auto precision = std::ranges::find_if(tokens, is_precision);
    std::vector<Variable> variables;
    for (const std::size_t name : names) {
        const bool is_array = token_at(tokens, name + 1) == "[";
        variables.push_back(
            {fmt::format("{} {}", precision == tokens.end() ? "" : precision->text, type.text),
             std::string(tokens[name].text),
             is_array ? spelling(tokens.subspan(name + 1, closing_bracket(tokens, name + 1) - name)) : "",
             is_float_type(type)});
    }
    return variables;
}

class TileRewriter {
public:
    TileRewriter(Code& code, std::string_view input_keyword) : code_(&code), input_keyword_(input_keyword) {}

    void run() {
        check_brackets(code_->tokens);  // An earlier rewrite of faulty code may have cut a pair.
        const Tokens original = std::exchange(code_->tokens, {});
        for (const Declaration& declaration : declarations_of(original)) {
            const TokenSpan rest(&declaration.tokens.back() + 1, original.data() + original.size());
            if (declaration.function_name() == "main")
                main(declaration);
            else if (declaration.is_function())
                append(code_->tokens, declaration.tokens);
            else
                global(declaration, rest);
        }
        flatten_members();
        for (const BuiltIn& built_in : tile_built_ins) {
            if (!mentions(code_->tokens, built_in.name)) continue;
            const std::string name = fmt::format("{}{}", tile_input, built_in.stand_in);
            const auto chosen = std::ranges::find(redeclared_, built_in.name, &Variable::name);
            const std::string type =
                chosen != redeclared_.end() ? chosen->type : fmt::format("{} {}", built_in.precision, built_in.type);
            code_->rename(built_in.name, name);
            code_->prepend(input({type, name, std::string(built_in.array), built_in.type != "int"}));
        }
    }

private:
    [[nodiscard]] std::string input(const Variable& variable) const {
        return fmt::format("{} {} {} {}{};", variable.is_float ? "" : "flat", input_keyword_, variable.type,
                           variable.name, variable.array);
    }

    /// Has `main` start by reading `variable` from the tile. The read is dead code if the shader never looks.
    void load(Variable variable, const Token& at) {
        const std::string name = std::exchange(variable.name, fmt::format("{}_{}", tile_input, variable.name));
        append(code_->tokens, code_->write(input(variable), at));
        append(loads_, code_->write(fmt::format("{} = {};", name, variable.name), at));
    }

    void main(const Declaration& declaration) {
        append(code_->tokens, declaration.tokens.first(declaration.body + 1));
        append(code_->tokens, loads_);
        append(code_->tokens, declaration.tokens.subspan(declaration.body + 1));
    }

    void global(const Declaration& declaration, TokenSpan rest) {
        const auto redeclares = [&](const BuiltIn& built_in) { return declaration.has(built_in.name); };
        if (declaration.has("inout")) {
            fetched_output(declaration);
        } else if (declaration.has("__pixel_localEXT") || declaration.has("__pixel_local_inEXT") ||
                   declaration.has("__pixel_local_outEXT")) {
            local_storage(declaration, rest);
        } else if (std::ranges::any_of(tile_built_ins, redeclares) && !declaration.has("=")) {
            for (Variable& variable : variables_of(declaration)) redeclared_.push_back(std::move(variable));
        } else {
            append(code_->tokens, declaration.tokens);
        }
    }

    void fetched_output(const Declaration& declaration) {
        for (Token token : declaration.tokens) {
            if (token == "inout") token.text = "out";
            code_->tokens.push_back(token);
        }
        for (const Variable& variable : variables_of(declaration)) load(variable, declaration.tokens.front());
    }

    /// Each member that the shader uses becomes a variable: an output if it is written.
    void local_storage(const Declaration& declaration, TokenSpan rest) {
        const TokenSpan tokens = declaration.tokens;
        const auto open = static_cast<std::size_t>(std::ranges::find(tokens, "{", &Token::text) - tokens.begin());
        if (open == tokens.size()) return;  // It only sets the default format.
        const std::size_t close = closing_bracket(tokens, open);
        const std::string_view instance = token_at(tokens, close + 1).is_word() ? tokens[close + 1].text : "";
        if (!instance.empty()) instances_.push_back(instance);
        const WordSet assigned = written_names(rest);
        const bool readable = !declaration.has("__pixel_local_outEXT");
        const bool writable = !declaration.has("__pixel_local_inEXT");

        for (const Declaration& member : declarations_of(tokens.subspan(open + 1, close - open - 1))) {
            for (Variable variable : variables_of(member)) {
                if (!mentions(rest, variable.name)) continue;
                const bool written = writable && (!readable || assigned.has(variable.name));
                if (!instance.empty()) variable.name = member_name(instance, variable.name);
                const std::string storage = written ? fmt::format("layout(location = {}) out", next_location_++) : "";
                append(code_->tokens,
                       code_->write(fmt::format("{} {} {}{};", storage, variable.type, variable.name, variable.array),
                                    member.tokens.front()));
                if (readable) load(variable, member.tokens.front());
            }
        }
    }

    static std::string member_name(std::string_view instance, std::string_view member) {
        return fmt::format("{}_{}", instance, member);
    }

    void flatten_members() {
        const Tokens original = std::exchange(code_->tokens, {});
        for (std::size_t i = 0; i < original.size(); ++i) {
            Token& token = code_->tokens.emplace_back(original[i]);
            if (token_at(original, i + 1) != "." || std::ranges::find(instances_, token.text) == instances_.end())
                continue;
            token.text = code_->keep(member_name(token.text, token_at(original, i + 2).text));
            i += 2;
        }
    }

    Code* code_;
    std::string_view input_keyword_;
    Tokens loads_;
    std::vector<Variable> redeclared_;
    std::vector<std::string_view> instances_;
    int next_location_ = 4;  ///< After the four colour outputs that every phone has.
};

/// Drops the layout qualifiers that do not change the cost, each with its comma, or with the whole `layout()` if it is
/// alone.
void drop_free_qualifiers(Tokens& tokens) {
    std::size_t kept = 0;
    bool in_layout = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        in_layout = tokens[i] == "layout" || (in_layout && tokens[i] != ")");
        const bool is_free = in_layout && token_at(tokens, i + 1).is_any({",", ")"}) &&
                             tokens[i].is_any({"noncoherent", "descriptor_heap", "full_quads", "quad_derivatives"});
        if (is_free && tokens[kept - 1] == ",") {
            --kept;
        } else if (!is_free || tokens[kept - 1] != "(" || token_at(tokens, kept - 2) != "layout") {
            tokens[kept++] = tokens[i];
        } else if (tokens[++i] == ")") {
            kept -= 2;
            in_layout = false;
            if (token_at(tokens, i + 1) == "in" && token_at(tokens, i + 2) == ";") i += 2;
        }
    }
    tokens.resize(kept);
}

bool reads_tile(TokenSpan tokens) {
    const auto is_tile_word = [](const Token& token) {
        return token.text.starts_with("gl_LastFrag") || token.text.starts_with("__pixel_local");
    };
    const auto is_fetched = [](const Declaration& declaration) { return declaration.has("inout"); };
    return std::ranges::any_of(tokens, is_tile_word) || std::ranges::any_of(declarations_of(tokens), is_fetched);
}

void replace_external_samplers(Code& code, std::vector<Assumption>& assumptions) {
    for (Token& token : code.tokens) {
        if (!token.is_any({"samplerExternalOES", "__samplerExternal2DY2YEXT"})) continue;
        token.text = "sampler2D";
        if (token_at(code.tokens, static_cast<std::size_t>(&token - code.tokens.data()) + 1).is_word())
            note_once(assumptions, {"external-sampler",
                                    "an external image is priced as an RGB texture; a YUV one can cost up to three "
                                    "samples and a conversion",
                                    token.where()});
    }
}

/// The view's index is the same for a whole draw of one view.
void replace_multiview(Code& code, std::vector<Assumption>& assumptions) {
    if (mentions(code.tokens, "num_views")) {
        const Tokens original = std::exchange(code.tokens, {});
        for (const Declaration& declaration : declarations_of(original)) {
            if (declaration.has("in") && mentions(declaration.tokens, "num_views"))
                note_once(assumptions, {"multiview", "the cost is that of one view", declaration.tokens[0].where()});
            else
                append(code.tokens, declaration.tokens);
        }
    }
    if (!mentions(code.tokens, "gl_ViewID_OVR")) return;
    code.rename("gl_ViewID_OVR", "drawcost_view_index");
    code.prepend("uniform highp uint drawcost_view_index;");
}

}  // namespace

bool is_replaced_extension(std::string_view name) {
    constexpr std::array<std::string_view, 8> parts{"_shader_framebuffer_fetch",
                                                    "_shader_pixel_local_storage",
                                                    "_EGL_image_external",
                                                    "GL_OVR_multiview",
                                                    "GL_GOOGLE_",
                                                    "GL_EXT_descriptor_heap",
                                                    "GL_EXT_shader_quad_control",
                                                    "GL_EXT_ray_tracing"};
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

void replace_extensions(Code& code, std::string_view input_keyword, std::vector<Assumption>& assumptions) {
    drop_free_qualifiers(code.tokens);
    if (reads_tile(code.tokens)) TileRewriter(code, input_keyword).run();
    replace_external_samplers(code, assumptions);
    replace_multiview(code, assumptions);
}

}  // namespace drawcost::inline shader_import
